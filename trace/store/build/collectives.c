/* Joins the k-th collective call of each rank on a communicator into one, and finds whom each member waited for. */
#include <assert.h>
#include <string.h>

#include "trace/store/build/census.h"
#include "trace/store/build/edges.h"
#include "trace/store/build/matching.h"
#include "trace/store/build/neighbours.h"

/* The leading fields that the entries of one series, and the members of one collective, share. */
enum { SERIES_FIELDS = 3, INSTANCE_FIELDS = 4 };

static void emit_member(rs_worker *worker, const rs_collective_entry *entry, int64_t instance)
{
    uint64_t shard = rs_hash_mix((uint64_t)entry->communicator, (uint64_t)instance);
    rs_collective_member member = {
        .shard = (int64_t)(shard % worker->builder->definitions.rank_count),
        .communicator = entry->communicator,
        .setup = entry->series == RS_CALLS_SETUP,
        .instance = instance,
        .position = entry->part.position,
        .part = entry->part,
    };
    rs_worker_emit(worker, RS_STREAM_MEMBERS, &member);
}

static void emit_need(rs_worker *worker, const rs_collective_entry *entry, rs_need_kind kind, int64_t calls)
{
    rs_worker_emit_need(worker, entry->part.location,
                        (rs_need_row){
                            .time = entry->entered,
                            .kind = kind,
                            .peer = entry->part.kind == RS_COLLECTIVE_ONE_TO_ALL && entry->part.root != RS_OTHER_RANK
                                        ? entry->part.root
                                        : RS_NONE,
                            .communicator = entry->communicator,
                            .series = entry->series,
                            .amount = calls,
                            .members = entry->part.members,
                        });
}

static bool is_awaited(const rs_builder *builder, int64_t communicator)
{
    for (unsigned worker = 0; worker < builder->worker_count; worker++)
        if (rs_map_find(&builder->workers[worker].awaited_communicators, (uint64_t)communicator))
            return true;
    return false;
}

void rs_stage_number_collectives(rs_worker *worker, int64_t first, int64_t end)
{
    rs_merge entries;
    const rs_collective_entry *entry = rs_merge_open(&entries, worker->builder->streams[RS_STREAM_ENTRIES], first, end);
    while (entry) {
        rs_collective_entry leader = *entry;
        int64_t instance = 0;
        for (; entry && memcmp(entry, &leader, SERIES_FIELDS * sizeof(int64_t)) == 0; instance++) {
            if (entry->series != RS_CALLS_NONE && entry->part.kind == RS_COLLECTIVE_NONE)
                instance += entry->part.members - 1;
            else if (entry->series != RS_CALLS_NONE)
                emit_member(worker, entry, instance);
            if (entry->part.awaited)
                emit_need(worker, entry, RS_NEED_COLLECTIVE, instance);
            entry = rs_merge_next(&entries);
        }
        if (is_awaited(worker->builder, leader.communicator))
            emit_need(worker, &leader, RS_NEED_ATTENDANCE, instance);
    }
    rs_merge_release(&entries);
}

static bool is_root(const rs_worker *worker, const rs_collective_part *part)
{
    return worker->builder->definitions.locations.items[part->location].rank == part->root;
}

static const rs_collective_part *later(const rs_collective_part *one, const rs_collective_part *other)
{
    bool tie_won = one && other->entered == one->entered && other->location < one->location;
    return !one || other->entered > one->entered || tie_won ? other : one;
}

/* `row` has what all members share. `needed` is the part that this one waits for, or null. */
static void emit_placed(rs_worker *worker, rs_collective_row row, const rs_collective_part *part,
                        const rs_collective_part *needed)
{
    row.lead = row.time - part->entered;
    row.kind = part->kind;
    row.root = part->root == RS_OTHER_RANK ? row.root : part->root == RS_NONE ? -1 : part->root;
    row.pending = part->blocked.from - part->entered;
    row.bytes = part->bytes;
    row.region = part->region;
    row.spent = part->blocked.to - part->blocked.from;
    row.waiting = needed ? RS_CLAMP(needed->entered - part->blocked.from, 0, row.spent) : 0;
    rs_worker_emit(worker, part->kind == RS_COLLECTIVE_SETUP ? RS_STREAM_SETUPS : RS_STREAM_COLLECTIVES,
                   &(rs_placed_collective){part->location, row});
}

/* Only for a collective that begins while all ranks trace, which bounds the cost. Who precedes a member in a scan, or
 * is its neighbour, is not known of those that are absent. */
static void await_absent(rs_worker *worker, int64_t communicator, const rs_collective_part *parts, size_t count,
                         bool has_root)
{
    rs_time edge = rs_edges_first(worker->builder);
    bool in_time = false;
    for (size_t index = 0; index < count; index++)
        in_time |= parts[index].blocked.from < edge;
    if (edge == INT64_MAX || !in_time)
        return;
    uint32_t last = rs_edges_last_absent(worker->builder, communicator, parts, count);
    for (const rs_collective_part *part = parts; part < parts + count; part++) {
        int64_t needed = last;
        if (part->kind == RS_COLLECTIVE_ONE_TO_ALL)
            needed = has_root ? RS_NONE : part->root;
        else if (part->kind == RS_COLLECTIVE_SCAN || part->kind == RS_COLLECTIVE_NEIGHBOURS ||
                 (part->kind == RS_COLLECTIVE_ALL_TO_ONE && !is_root(worker, part)))
            needed = RS_NONE;
        rs_edge_emit_delay(worker, RS_WAIT_COLLECTIVE, part->location, part->blocked, needed);
    }
}

static void join(void *context, const rs_collective_member *first, const rs_collective_part *parts, size_t count)
{
    rs_worker *worker = context;
    const rs_collective_part *last = NULL;
    const rs_collective_part *root = NULL;
    assert(count > 0);
    for (size_t index = 0; index < count; index++) {
        last = later(last, &parts[index]);
        root = is_root(worker, &parts[index]) ? &parts[index] : root;
    }
    bool whole = (int64_t)count >= first->part.members;
    worker->tally.problems[RS_PROBLEM_INCOMPLETE_COLLECTIVES] += !whole;
    worker->tally.collectives += whole && !first->setup;
    if (!whole)
        await_absent(worker, first->communicator, parts, count, root != NULL);

    const rs_collective_part *last_lower = NULL;
    rs_map by_rank = {0};
    bool backward = false;
    rs_collective_row shared = {last->entered, rs_census_number(worker->builder, first->communicator), first->instance,
                                .root = root ? root->root : -1};
    for (const rs_collective_part *part = parts; part < parts + count; part++) {
        const rs_collective_part *needed = last;
        if (part->kind == RS_COLLECTIVE_ONE_TO_ALL)
            needed = part->root == RS_NONE ? NULL : root;
        else if (part->kind == RS_COLLECTIVE_ALL_TO_ONE && !is_root(worker, part))
            needed = NULL;
        else if (part->kind == RS_COLLECTIVE_SCAN)
            needed = last_lower;
        else if (part->kind == RS_COLLECTIVE_NEIGHBOURS)
            needed = rs_neighbours_last(worker->builder, first->communicator, parts, count, part, &by_rank);
        last_lower = later(last_lower, part);
        backward |= part->kind == RS_COLLECTIVE_BARRIER && rs_part_leaves(part) && part->blocked.to < last->entered;
        if (needed)
            rs_worker_emit_delay(worker, RS_WAIT_COLLECTIVE, part->location, part->blocked, needed->entered,
                                 needed->location);
        if (whole)
            emit_placed(worker, shared, part, needed);
    }
    rs_map_release(&by_rank);
    /* Where the members are a guess, it is rather the guess that is wrong than the clocks. */
    worker->tally.problems[RS_PROBLEM_BACKWARD_BARRIERS] +=
        backward && !(worker->builder->definitions.facts.lacks & RS_LACKS_MEMBERS);
}

void rs_collectives_visit(rs_builder *builder, int64_t first, int64_t end, rs_collective_visitor *visit, void *context)
{
    rs_merge members;
    RS_ARRAY(rs_collective_part) parts = {0};
    const rs_collective_member *member = rs_merge_open(&members, builder->streams[RS_STREAM_MEMBERS], first, end);
    while (member && !rs_progress_cancelled(builder->progress)) {
        rs_collective_member leader = *member;
        parts.count = 0;
        do {
            RS_ARRAY_PUSH(parts, member->part);
            member = rs_merge_next(&members);
        } while (member && memcmp(member, &leader, INSTANCE_FIELDS * sizeof(int64_t)) == 0);
        visit(context, &leader, parts.items, parts.count);
    }
    RS_ARRAY_RELEASE(parts);
    rs_merge_release(&members);
}

void rs_stage_match_collectives(rs_worker *worker, int64_t first, int64_t end)
{
    rs_collectives_visit(worker->builder, first, end, join, worker);
}
