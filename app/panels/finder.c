#include "app/panels/finder.h"

#include <math.h>
#include <string.h>

enum { SPANS_A_QUERY = 1 << 14 };

typedef enum outcome { PENDING, STEPPED, ENDED } outcome;

void rs_finder_start(rs_finder *finder, const rs_finder_goal *goal)
{
    if (!finder->members) {
        finder->members = RS_ARENA_NEW(&finder->sets, uint32_t, goal->ranks->count);
        for (uint32_t position = 0; position < goal->ranks->count; position++)
            finder->members[position] = rs_rank_set_at(rs_rank_set_rising(goal->ranks), position);
    }
    finder->goal = *goal;
    finder->state = RS_FINDER_MEASURING;
}

static const rs_answer *ask(rs_asker *asker, const rs_query *query)
{
    const rs_answer *answer = rs_asker_get(asker, "finder", 0, query);
    return answer && rs_query_equal(&answer->query, query) ? answer : NULL;
}

/* Gives -1 if the ranks never visit the region. False while the answer is pending. */
static bool measure(const rs_finder *finder, rs_asker *asker, const rs_rank_set *ranks, rs_time *longest)
{
    rs_query query = {.kind = RS_QUERY_MODULE,
                      .window = finder->goal.window,
                      .ranks = ranks,
                      .limit = RS_REGION_LIMIT,
                      .module = "profile"};
    const rs_answer *answer = ask(asker, &query);
    if (!answer)
        return false;
    const char *name = rs_source_region(finder->goal.source, finder->goal.region).name;
    *longest = -1;
    for (size_t row = 0; row < answer->table.row_count; row++)
        if (strcmp(rs_table_get(&answer->table, row, "region").text, name) == 0)
            *longest = llround(rs_table_get(&answer->table, row, "max_s").number * (double)RS_SECOND);
    return true;
}

static rs_rank suspect(const rs_finder *finder)
{
    return rs_source_rank(finder->goal.source, finder->members[finder->suspects.first]);
}

static outcome narrow_to(rs_finder *finder, uint32_t first, uint32_t count)
{
    finder->suspects = (rs_positions){first, count};
    if (count > 1) {
        rs_rank_set *half = RS_ARENA_NEW(&finder->sets, rs_rank_set, 1);
        *half = (rs_rank_set){.count = count / 2, .members = finder->members + first};
        finder->half = half;
        finder->state = RS_FINDER_HALVING;
    } else {
        finder->location = suspect(finder).first_location;
        finder->part = finder->goal.window;
        finder->state = RS_FINDER_SCANNING;
    }
    return STEPPED;
}

static outcome measure_all(rs_finder *finder, rs_asker *asker)
{
    if (!measure(finder, asker, finder->goal.ranks, &finder->longest))
        return PENDING;
    return finder->longest < 0 ? ENDED : narrow_to(finder, 0, finder->goal.ranks->count);
}

static outcome halve(rs_finder *finder, rs_asker *asker)
{
    rs_time longest;
    if (!measure(finder, asker, finder->half, &longest))
        return PENDING;
    rs_positions suspects = finder->suspects;
    uint32_t half = finder->half->count;
    if (longest == finder->longest)
        return narrow_to(finder, suspects.first, half);
    return narrow_to(finder, suspects.first + half, suspects.count - half);
}

static rs_pick pick_of(const rs_finder *finder, const rs_span *span)
{
    rs_window window = {RS_MAX(span->start, finder->goal.window.from), RS_MIN(span->end, finder->goal.window.to)};
    return (rs_pick){.kind = RS_PICK_CALL,
                     .rank = finder->members[finder->suspects.first],
                     .location = span->location,
                     .depth = span->depth,
                     .time = rs_window_edge(window, 1, 2),
                     .window = window};
}

/* A part with too many calls for one answer is halved; after one that was seen whole comes a longer one. */
static outcome move_on(rs_finder *finder, bool truncated)
{
    rs_window part = finder->part;
    rs_window whole = finder->goal.window;
    if (truncated && part.to - part.from > 1) {
        finder->part.to = rs_window_edge(part, 1, 2);
    } else if (part.to < whole.to) {
        finder->part = (rs_window){part.to, RS_MIN(part.to + 2 * (part.to - part.from), whole.to)};
    } else {
        rs_rank rank = suspect(finder);
        finder->part = whole;
        if (++finder->location >= rank.first_location + rank.location_count)
            return ENDED;
    }
    return STEPPED;
}

static outcome scan(rs_finder *finder, rs_asker *asker, rs_pick *found)
{
    rs_query query = {.kind = RS_QUERY_CALLS,
                      .window = finder->part,
                      .location = finder->location,
                      .rows = rs_source_location(finder->goal.source, finder->location).depths + 1,
                      .shortest = finder->longest,
                      .limit = SPANS_A_QUERY};
    const rs_answer *answer = ask(asker, &query);
    if (!answer)
        return PENDING;
    for (size_t index = 0; index < answer->spans.count; index++) {
        const rs_span *span = &answer->spans.items[index];
        if (span->region == finder->goal.region && span->depth != RS_NONE &&
            rs_window_overlap(finder->goal.window, span->start, span->end) >= finder->longest) {
            *found = pick_of(finder, span);
            return ENDED;
        }
    }
    return move_on(finder, answer->truncated);
}

bool rs_finder_advance(rs_finder *finder, rs_asker *asker, rs_pick *found)
{
    *found = (rs_pick){0};
    outcome last = finder->state == RS_FINDER_RESTING ? PENDING : STEPPED;
    while (last == STEPPED) {
        if (finder->state == RS_FINDER_MEASURING)
            last = measure_all(finder, asker);
        else if (finder->state == RS_FINDER_HALVING)
            last = halve(finder, asker);
        else
            last = scan(finder, asker, found);
    }
    if (last == ENDED)
        finder->state = RS_FINDER_RESTING;
    return last == ENDED;
}

void rs_finder_release(rs_finder *finder)
{
    rs_arena_release(&finder->sets);
    *finder = (rs_finder){0};
}
