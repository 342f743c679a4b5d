/* Ends an import: which lanes are locations, which processes are ranks, and what the file turned out to lack. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "trace/import/rows.h"
#include "trace/mpi/functions.h"

static int compare_lanes(const void *left, const void *right, void *context)
{
    const rs_lane *one = rs_import_lane_at(context, *(const uint32_t *)left);
    const rs_lane *other = rs_import_lane_at(context, *(const uint32_t *)right);
    if (one->bystander != other->bystander)
        return one->bystander ? 1 : -1;
    if (one->process != other->process)
        return RS_COMPARE(one->process, other->process);
    return one->order != other->order ? RS_COMPARE(one->order, other->order) : RS_COMPARE(one, other);
}

/* Of equals the first is the main thread. */
static bool leads(const rs_lane *one, const rs_lane *other)
{
    if (one->initialises != other->initialises)
        return one->initialises;
    if (one->mpi_calls != other->mpi_calls)
        return one->mpi_calls > other->mpi_calls;
    if ((one->calls > 0) != (other->calls > 0))
        return one->calls > 0;
    return one->main && !other->main;
}

typedef struct process {
    size_t first; /* of its lanes' handles */
    size_t end;
    rs_lane *main;
    rs_window span;
    uint64_t collectives;
} process;

static rs_lane *lane_of(const rs_import *import, size_t handle)
{
    return rs_import_lane_at(import, import->located.items[handle]);
}

static process process_at(const rs_import *import, size_t first)
{
    const rs_lane *leader = lane_of(import, first);
    process found = {first, first, lane_of(import, first), {INT64_MAX, INT64_MIN}};
    for (; found.end < import->lanes.count; found.end++) {
        rs_lane *lane = lane_of(import, found.end);
        if (lane->process != leader->process || lane->bystander != leader->bystander)
            break;
        found.main = leads(lane, found.main) ? lane : found.main;
        found.collectives += lane->collectives;
        if (lane->calls > 0)
            found.span =
                rs_window_hull(found.span, (rs_window){lane->extent.from + lane->shift, lane->extent.to + lane->shift});
    }
    return found;
}

static void define_locations(rs_import *import, const process *own, uint32_t rank)
{
    for (size_t handle = own->first, thread = 0; handle < own->end; handle++) {
        rs_lane *lane = lane_of(import, handle);
        lane->rank = lane->bystander ? 0 : rank;
        lane->main = lane == own->main && rank != RS_NONE;
        lane->span = own->span;
        bool ranked = rank != RS_NONE && (lane->main || lane->calls > 0);
        thread += ranked && !lane->main;
        rs_label name = {"main thread"};
        if (!lane->main)
            snprintf(name.text, sizeof name.text, "thread %zu", thread);
        if (ranked || lane->rows > 0)
            rs_definitions_location(import->definitions,
                                    (rs_location_definition){lane->name ? lane->name : name.text, lane->node,
                                                             ranked ? rank : RS_NONE, lane->main, handle, lane->rows});
    }
}

/* Returns whether all ranks call the same collectives equally often. */
static bool number_ranks(rs_import *import)
{
    bool any_calls = false;
    for (uint32_t lane = 0; lane < import->lanes.count; lane++) {
        any_calls |= import->lanes.items[lane].calls > 0 && !import->lanes.items[lane].bystander;
        RS_ARRAY_PUSH(import->located, lane);
    }
    if (import->lanes.count > 1)
        qsort_r(import->located.items, import->lanes.count, sizeof(uint32_t), compare_lanes, import);
    bool alike = true;
    uint64_t collectives = 0;
    for (process own = {0}; own.end < import->lanes.count;) {
        own = process_at(import, own.end);
        bool is_rank = !own.main->bystander && (own.main->calls > 0 || import->keeps_idle_ranks || !any_calls);
        collectives = import->definitions->rank_count == 0 ? own.collectives : collectives;
        alike &= !is_rank || own.collectives == collectives;
        define_locations(import, &own, is_rank ? import->definitions->rank_count++ : RS_NONE);
    }
    rs_definitions_location(import->definitions,
                            (rs_location_definition){.rank = RS_NONE, .handle = rs_import_clock_handle(import)});
    return alike;
}

static void seat_members(rs_import *import)
{
    for (size_t index = 0; index < import->members.count; index++) {
        const rs_import_membership *member = &import->members.items[index];
        const rs_lane *lane = rs_import_lane_at(import, member->lane);
        uint64_t key = rs_import_seat_key(member->communicator, lane->rank);
        if (lane->rank == RS_NONE || lane->bystander || rs_map_find(&import->seats, key))
            continue;
        *(uint32_t *)rs_map_insert(&import->seats, key) = member->position == RS_NONE ? lane->rank : member->position;
        ++*(uint32_t *)rs_map_insert(&import->sizes, member->communicator);
        rs_definitions_members(import->definitions, member->communicator, (rs_rank_run){lane->rank, 1});
    }
}

static void place_markers(rs_import *import)
{
    for (size_t index = 0; index < import->markers.count; index++) {
        const rs_import_mark *mark = &import->markers.items[index];
        const rs_lane *lane = rs_import_lane_at(import, mark->lane);
        rs_definitions_marker(
            import->definitions,
            (rs_marker_definition){mark->time + lane->shift, mark->everywhere ? RS_NONE : lane->rank, mark->name});
    }
}

/* The last ranks of a cut file may have got a collective further than the others. */
static void judge_collectives(rs_import *import, bool alike)
{
    rs_definitions *definitions = import->definitions;
    bool called = false;
    for (size_t lane = 0; lane < import->lanes.count; lane++)
        called |= import->lanes.items[lane].collectives != 0;
    if (!called || import->states_collectives || definitions->rank_count < 2)
        return;
    import->assumes_world = alike || definitions->problems[RS_PROBLEM_CUT_STREAMS] > 0;
    definitions->facts.lacks |= import->assumes_world ? RS_LACKS_MEMBERS | RS_LACKS_ROOTS : RS_LACKS_COLLECTIVES;
}

bool rs_import_finish(rs_import *import, rs_error *error)
{
    rs_definitions *definitions = import->definitions;
    rs_sorter_seal(import->sorter);
    if (rs_progress_cancelled(import->options->progress))
        return rs_fail_cancelled(error);
    if (rs_sorter_failure(import->sorter))
        return rs_fail(error,
                       "cannot sort the events of %s in %s: %s. Make room there, or name another folder with --index "
                       "or RANKSCAPE_CACHE",
                       import->path, import->options->scratch_folder, strerror(rs_sorter_failure(import->sorter)));
    if (import->overflows)
        return rs_fail(error, "%s has more than %s threads, which is the most that Rankscape reads", import->path,
                       rs_label_count(RS_LOCATION_LIMIT).text);
    uint64_t rows = 0;
    for (size_t lane = 0; lane < import->lanes.count; lane++) {
        import->lanes.items[lane].first_row = rows;
        rows += import->lanes.items[lane].rows;
    }
    if (rows == 0)
        return rs_fail(error, "%s holds no event that can be read%s. Copy it again, or trace the program again",
                       import->path, definitions->problems[RS_PROBLEM_CUT_STREAMS] ? ": it is cut short" : "");
    judge_collectives(import, number_ranks(import));
    seat_members(import);
    place_markers(import);
    if (import->transfers > 0)
        definitions->facts.lacks |=
            (import->sized_transfers ? 0U : RS_LACKS_SIZES) | (import->tagged_transfers ? 0U : RS_LACKS_TAGS);
    return true;
}
