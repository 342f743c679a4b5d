/* The sends that were never received, and the receives that never ended. */
#include "reduce/query/local.h"

static void add_location(const rs_local_query *job, uint32_t location)
{
    rs_answer *answer = job->answer;
    size_t first = answer->strays.count;
    rs_time last_call = 0;
    rs_cursor cursor;
    rs_cursor_open_at(&cursor, rs_track_of(job->index, location, RS_TRACK_NEEDS), 0);
    for (const rs_need_row *need = rs_cursor_row(&cursor); need; need = rs_cursor_next(&cursor))
        if (need->kind == RS_NEED_CALL)
            last_call = need->time;
    rs_cursor_open_at(&cursor, cursor.track, 0);
    for (const rs_need_row *need = rs_cursor_row(&cursor); need; need = rs_cursor_next(&cursor)) {
        bool is_send =
            need->kind == RS_NEED_RECEIVE || need->kind == RS_NEED_PROGRESS || need->kind == RS_NEED_DELIVERY;
        /* A receive may be posted long before it is needed. */
        rs_time since = is_send ? need->time : RS_MAX(need->time, last_call);
        if ((is_send || need->kind == RS_NEED_MESSAGE) && since < job->query->window.to)
            RS_ARRAY_PUSH(answer->strays, (rs_stray){since, job->index->locations[location].rank, (uint32_t)need->peer,
                                                     (uint64_t)need->amount});
    }
    answer->total += answer->strays.count - first;
}

static int compare_strays(const void *left, const void *right)
{
    const rs_stray *one = left;
    const rs_stray *other = right;
    if (one->since != other->since)
        return RS_COMPARE(one->since, other->since);
    return one->rank != other->rank ? RS_COMPARE(one->rank, other->rank) : RS_COMPARE(one->peer, other->peer);
}

static void keep_earliest(rs_answer *answer)
{
    RS_ARRAY_SORT(answer->strays, compare_strays);
    answer->strays.count = RS_MIN(answer->strays.count, answer->query.limit);
    answer->truncated = answer->total > answer->strays.count;
}

bool rs_answer_strays(const rs_local_query *job, rs_error *error)
{
    for (uint32_t offset = 0; offset < job->query->count; offset++) {
        rs_rank rank = rs_local_rank(job, offset);
        for (uint32_t thread = 0; thread < rank.location_count; thread++)
            if (job->index->locations[rank.first_location + thread].tracks[RS_TRACK_NEEDS].rows > 0)
                add_location(job, rank.first_location + thread);
        if (job->answer->strays.count > 2 * (size_t)job->query->limit)
            keep_earliest(job->answer);
    }
    keep_earliest(job->answer);
    return !rs_progress_cancelled(job->progress) || rs_fail_cancelled(error);
}
