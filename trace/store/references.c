#include "trace/store/references.h"

#include "trace/store/tiles.h"

static bool holds(const rs_index *index, rs_section section, size_t item_size, uint64_t first, uint64_t count)
{
    uint64_t items = index->header->sections[section].size / item_size;
    return first <= items && count <= items - first;
}

static bool is_text(const rs_index *index, uint64_t offset)
{
    return offset < index->header->sections[RS_SECTION_TEXTS].size;
}

static bool is_time(rs_time time)
{
    return time > INT64_MIN / 2 && time < INT64_MAX / 2;
}

static bool locations_hold(const rs_index *index)
{
    const rs_summary *summary = rs_index_summary(index);
    bool sound = true;
    for (const rs_rank *rank = index->ranks; rank < index->ranks + summary->rank_count; rank++)
        sound &= (uint64_t)rank->first_location + rank->location_count <= summary->location_count;
    for (uint32_t location = 0; sound && location < summary->location_count; location++) {
        const rs_location_record *record = &index->locations[location];
        rs_window extent = record->extent;
        sound = is_text(index, record->name) && is_text(index, record->node) && record->rank < summary->rank_count &&
                (extent.from > extent.to || (is_time(extent.from) && is_time(extent.to))) &&
                holds(index, RS_SECTION_LANES, sizeof *index->lanes, record->first_lane, record->lane_count) &&
                holds(index, RS_SECTION_DIGESTS, sizeof *index->digests, rs_first_digest(record, location),
                      (uint64_t)record->lane_count + 1);
    }
    return sound;
}

static bool names_hold(const rs_index *index)
{
    const rs_index_header *header = index->header;
    bool sound = index->texts[header->sections[RS_SECTION_TEXTS].size - 1] == '\0' && is_text(index, header->path);
    for (const rs_region_record *region = index->regions; region < index->regions + header->summary.region_count;
         region++)
        sound &= is_text(index, region->name) && is_text(index, region->group) &&
                 (region->place == RS_NONE || region->place < index->place_count);
    for (const rs_place_record *place = index->places; place < index->places + index->place_count; place++)
        sound &= is_text(index, place->file) && is_text(index, place->function);
    for (uint32_t counter = 0; counter < header->counter_count; counter++)
        sound &= is_text(index, index->counters[counter].name) && is_text(index, index->counters[counter].unit);
    for (size_t marker = 0; marker < index->marker_count; marker++)
        sound &= is_text(index, index->markers[marker].name);
    return sound;
}

static bool communicators_hold(const rs_index *index)
{
    bool sound = true;
    for (uint32_t number = 0; number < index->communicator_count; number++) {
        const rs_communicator_record *record = &index->communicators[number];
        sound &= is_text(index, record->name) &&
                 holds(index, RS_SECTION_MEMBERS, sizeof *index->members, record->first_run, record->run_count);
    }
    return sound;
}

static bool bands_hold(const rs_index *index)
{
    uint64_t count = rs_band_count(rs_index_summary(index)->rank_count);
    bool sound = holds(index, RS_SECTION_BANDS, sizeof *index->bands, 0, count);
    for (uint64_t band = 0; sound && band < count; band++)
        sound = holds(index, RS_SECTION_TILES, sizeof *index->tiles, index->bands[band].first_track,
                      index->bands[band].level_count);
    return sound;
}

bool rs_index_references_hold(const rs_index *index)
{
    return is_time(index->header->origin) && locations_hold(index) && names_hold(index) && communicators_hold(index) &&
           bands_hold(index);
}
