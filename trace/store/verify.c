#include "trace/store/verify.h"

#include "trace/store/tiles.h"

static void check(rs_track track)
{
    for (uint64_t page = 0; page < track.pages && !track.index->damaged; page++)
        rs_track_check(&track, page);
}

static void check_location(rs_index *index, uint32_t location)
{
    for (int kind = 0; kind < RS_FIXED_TRACKS; kind++)
        check(rs_track_of(index, location, (rs_track_kind)kind));
    check(rs_track_of_digests(index, location, RS_NONE));
    for (uint32_t depth = 0; depth < index->locations[location].lane_count; depth++) {
        check(rs_track_of_lane(index, location, depth));
        check(rs_track_of_digests(index, location, depth));
    }
}

bool rs_index_verify(rs_index *index, rs_progress *progress, rs_error *error)
{
    const rs_summary *summary = rs_index_summary(index);
    uint64_t bands = rs_band_count(summary->rank_count);
    rs_progress_stage(progress, "checking the index", 1, summary->location_count + bands);
    for (uint32_t location = 0; location < summary->location_count && !index->damaged; location++) {
        check_location(index, location);
        rs_progress_advance(progress, 1);
    }
    for (uint64_t band = 0; band < bands && !index->damaged; band++) {
        for (unsigned level = 0; level < index->bands[band].level_count; level++)
            check(rs_track_of_tiles(index, band, index->bands[band].lowest_level + level));
        rs_progress_advance(progress, 1);
    }
    for (uint64_t series = 0; series < summary->series; series++)
        check(rs_track_of_samples(index, &index->series[series]));
    check(rs_track_of_abnormal(index));
    return rs_index_sound(index, error);
}
