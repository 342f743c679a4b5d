/* The collectives of a window, put together from their members' rows. */
#include "base/map.h"
#include "reduce/query/local.h"

/* Of more ranks, one in every so many is read, unless that could miss the few that a filter keeps. */
enum { MOST_READ_RANKS = 1024 };

static void add_member(const rs_local_query *job, rs_map *found, uint32_t offset, uint32_t location,
                       const rs_collective_row *row)
{
    uint64_t key = rs_hash_mix(rs_hash_mix(0, (uint64_t)row->communicator), (uint64_t)row->instance);
    rs_collective *collective = rs_map_insert(found, rs_hash_mix(key, (uint64_t)row->time));
    rs_time entered = row->time - row->lead;
    if (collective->members++ == 0 || entered < collective->first_entered) {
        collective->first_entered = entered;
        collective->first_location = location;
    }
    collective->last_entered = row->time;
    collective->kind = (rs_collective_kind)row->kind;
    collective->root = (uint32_t)row->root;
    collective->communicator = rs_local_communicator(row->communicator);
    collective->bytes += (uint64_t)row->bytes;
    collective->sectors |= UINT64_C(1) << (uint64_t)offset * RS_COLLECTIVE_SECTORS / job->query->count;
}

/* False once there are too many. */
static bool add_location(const rs_local_query *job, rs_map *found, uint32_t offset, uint32_t location)
{
    const rs_query *query = job->query;
    if (!rs_filter_keeps_rank(job->shown, job->index->locations[location].rank) || rs_progress_cancelled(job->progress))
        return true;
    rs_cursor cursor;
    rs_cursor_open(&cursor, rs_track_of(job->index, location, RS_TRACK_COLLECTIVES), query->window.from);
    uint64_t rows = 0;
    for (const rs_collective_row *row = rs_cursor_row(&cursor); row && row->time < query->window.to;
         row = rs_cursor_next(&cursor)) {
        if (!rs_filter_keeps_collective(job->shown, row))
            continue;
        add_member(job, found, offset, location, row);
        if (found->count > query->limit || ++rows > query->limit)
            return false;
    }
    return true;
}

static uint32_t region_at(rs_index *index, uint32_t location, rs_time time)
{
    rs_cursor cursor;
    rs_cursor_open(&cursor, rs_track_of(index, location, RS_TRACK_STATES), time);
    const rs_state_row *state = rs_cursor_row(&cursor);
    return state ? (uint32_t)state->region : RS_REGION_UNNAMED;
}

static int compare_collectives(const void *left, const void *right)
{
    const rs_collective *one = left;
    const rs_collective *other = right;
    return one->last_entered != other->last_entered ? RS_COMPARE(one->last_entered, other->last_entered)
                                                    : RS_COMPARE(one->first_location, other->first_location);
}

bool rs_answer_collectives(const rs_local_query *job, rs_error *error)
{
    rs_answer *answer = job->answer;
    uint32_t count = job->query->count;
    bool sampled = count > MOST_READ_RANKS && !rs_local_sifts(job, job->shown, RS_FILTER_COLLECTIVES);
    uint32_t stride = sampled ? (count - 1) / MOST_READ_RANKS + 1 : 1;
    answer->estimated = stride > 1;
    rs_map found = RS_MAP_OF(rs_collective);
    for (uint32_t first = 0; first < count && !answer->truncated; first += stride) {
        /* An even spacing could fall in step with the program's own grid. */
        uint32_t offset = first + (uint32_t)(rs_hash_mix(0, first) % RS_MIN(stride, count - first));
        rs_rank rank = rs_local_rank(job, offset);
        for (uint32_t thread = 0; thread < rank.location_count && !answer->truncated; thread++)
            answer->truncated = !add_location(job, &found, offset, rank.first_location + thread);
    }
    size_t cursor = 0;
    for (rs_collective *collective; !answer->truncated && (collective = rs_map_next(&found, &cursor, NULL));) {
        collective->members = RS_MIN(collective->members * stride, count);
        collective->bytes *= stride;
        collective->region = region_at(job->index, collective->first_location, collective->first_entered);
        RS_ARRAY_PUSH(answer->collectives, *collective);
    }
    RS_ARRAY_SORT(answer->collectives, compare_collectives);
    rs_map_release(&found);
    return !rs_progress_cancelled(job->progress) || rs_fail_cancelled(error);
}
