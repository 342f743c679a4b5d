#include "reduce/hang/whereabouts.h"

#include <stdio.h>
#include <string.h>

#include "trace/store/track.h"

/* Leaves room in a label for one more character, and the line. */
enum { LONGEST_NAME_BYTES = 80 };

static uint32_t place_of(const rs_visit_row *visit)
{
    return visit->site > 0 ? (uint32_t)visit->site - 1 : RS_NONE;
}

uint32_t rs_place_of_unfinished(rs_index *index, uint32_t location, uint32_t region, rs_time since)
{
    for (uint32_t depth = 0; depth < index->locations[location].lane_count; depth++) {
        rs_track lane = rs_track_of_lane(index, location, depth);
        rs_cursor cursor;
        rs_cursor_open_at(&cursor, lane, lane.rows - 1);
        const rs_visit_row *visit = rs_cursor_row(&cursor);
        if (visit && visit->region == region && visit->interval.start == since)
            return place_of(visit);
    }
    return RS_NONE;
}

static bool find_on_page(const rs_track *lane, uint64_t page, rs_visit_row *found)
{
    rs_page rows;
    rs_track_read(lane, page, RS_ALL_COLUMNS, &rows);
    for (size_t row = rows.count; row > 0; row--) {
        const rs_visit_row *visit = rs_page_row(&rows, row - 1);
        if (rs_weight_bucket(visit->interval.weight) == RS_ACTIVITY_MPI) {
            *found = *visit;
            return true;
        }
    }
    return false;
}

/* A thread that loops may have made any number of visits since, so the pages' sums show where to look. */
static bool find_in_lane(const rs_track *lane, rs_visit_row *found)
{
    if (lane->pages == 0)
        return false;
    uint64_t high = lane->pages - 1;
    if (find_on_page(lane, high, found))
        return true;
    uint64_t in_mpi = rs_track_sums_before(lane, high)[RS_ACTIVITY_MPI];
    uint64_t low = 0;
    while (low + 1 < high) {
        uint64_t middle = low + (high - low) / 2;
        if (rs_track_sums_before(lane, middle)[RS_ACTIVITY_MPI] < in_mpi)
            low = middle;
        else
            high = middle;
    }
    return find_on_page(lane, low, found);
}

static bool is_off_after(rs_index *index, uint32_t location, rs_time time)
{
    rs_cursor cursor;
    rs_cursor_open_at(&cursor, rs_track_of(index, location, RS_TRACK_NEEDS), 0);
    for (const rs_need_row *need = rs_cursor_row(&cursor); need; need = rs_cursor_next(&cursor))
        if (need->kind == RS_NEED_RECORDING)
            return true;
    rs_track states = rs_track_of(index, location, RS_TRACK_STATES);
    uint64_t sums[RS_SUMS] = {0};
    rs_track_total(&states, (rs_window){time, rs_index_summary(index)->duration}, sums);
    return sums[RS_ACTIVITY_GAP] > 0;
}

rs_last_call rs_last_call_find(rs_index *index, uint32_t location)
{
    const rs_last_call unknown = {RS_NONE, RS_NONE};
    rs_last_call last = unknown;
    rs_time ended = -1;
    for (uint32_t depth = 0; depth < index->locations[location].lane_count; depth++) {
        rs_track lane = rs_track_of_lane(index, location, depth);
        rs_visit_row visit;
        if (find_in_lane(&lane, &visit) && rs_interval_end(&visit.interval) > ended) {
            ended = rs_interval_end(&visit.interval);
            last = (rs_last_call){(uint32_t)visit.region, place_of(&visit)};
        }
    }
    return last.region == RS_NONE || is_off_after(index, location, ended) ? unknown : last;
}

rs_place_label rs_label_place(const char *file, uint32_t line)
{
    rs_place_label label;
    const char *slash = strrchr(file, '/');
    const char *name = slash ? slash + 1 : file;
    const char *end = name;
    while (*end && end - name < LONGEST_NAME_BYTES)
        rs_text_next(&end);
    if (line > 0)
        snprintf(label.text, sizeof label.text, "%.*s:%u", (int)(end - name), name, line);
    else
        snprintf(label.text, sizeof label.text, "%.*s", (int)(end - name), name);
    return label;
}

static bool is_poll(const char *function)
{
    return strncmp(function, "MPI_Test", strlen("MPI_Test")) == 0 || strcmp(function, "MPI_Iprobe") == 0 ||
           strcmp(function, "MPI_Improbe") == 0;
}

rs_unfinished_call rs_absence_of(rs_index *index, uint32_t location)
{
    rs_unfinished_call absence = {
        .location = location,
        .region = RS_REGION_UNNAMED,
        .since = rs_index_location(index, location).extent.to,
        .reason = "outside MPI: still computing, or crashed",
        .place = RS_NONE,
    };
    if (index->locations[location].extent.from > index->locations[location].extent.to) {
        absence.region = RS_REGION_GAP;
        absence.reason = "outside MPI, as far as is known: its events are missing";
    }
    /* A visit that lasts until the last event is still open, unless that event is its own exit. */
    uint32_t around = absence.region;
    for (uint32_t depth = 0; depth < index->locations[location].lane_count; depth++) {
        rs_track lane = rs_track_of_lane(index, location, depth);
        rs_cursor cursor;
        rs_cursor_open_at(&cursor, lane, lane.rows - 1);
        const rs_visit_row *visit = rs_cursor_row(&cursor);
        if (!visit)
            break;
        rs_region region = rs_index_region(index, (uint32_t)visit->region);
        if (rs_interval_end(&visit->interval) == absence.since && is_poll(region.name))
            absence.reason = "outside MPI just after a poll: between two polls, computing, or crashed";
        if (strcmp(region.name, "MPI_Finalize") == 0)
            absence.reason = "outside MPI: it has finished";
        if (rs_interval_end(&visit->interval) != absence.since)
            continue;
        absence.region = around;
        around = region.activity == RS_ACTIVITY_COMPUTING ? (uint32_t)visit->region : around;
        absence.region = visit->interval.length == 0 ? around : absence.region;
    }
    return absence;
}
