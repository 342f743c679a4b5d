/* The first stage: follows a location's call stack, and writes its states and lanes. */
#include <string.h>

#include "base/text.h"
#include "trace/mpi/functions.h"
#include "trace/store/build/operations.h"
#include "trace/store/build/sampling.h"
#include "trace/store/clocks/retimer.h"

enum { EVENTS_BETWEEN_CHECKS = 1 << 16, FEWEST_MARKERS_KEPT = 4, MOST_HOLES = 16 };

typedef struct open_visit {
    rs_time start;
    uint32_t region;
    uint32_t site;
    uint32_t depth; /* rises along the stack, with holes where visits overlapped */
    bool recursive;
    bool unfinished; /* the location ends in this MPI call */
} open_visit;

typedef struct rs_intake {
    rs_event_sink sink;
    rs_worker *worker;
    void *cursor;
    uint32_t *open_counts; /* for each region */
    rs_track_writer states;
    rs_track_writer accesses;
    RS_ARRAY(rs_counted_row) counted;
    RS_ARRAY(rs_track_writer) lanes;
    RS_ARRAY(bool) taken; /* for each lane: by an open visit */
    RS_ARRAY(open_visit) stack;
    rs_operations operations;
    rs_sampling sampling;
    rs_grid_seat seat; /* in the largest grid so far */

    bool ranked;      /* false if only the times and counters count */
    bool main_thread; /* outside any region it computes; other threads and devices may be idle */
    bool too_deep;
    bool recording_off;
    uint32_t depths;
    uint32_t location;
    uint32_t markers_left;
    rs_window extent;
    rs_time state_start;
    rs_time flush_end;
} rs_intake;

static void count_problem(rs_intake *intake, rs_problem problem)
{
    intake->worker->tally.problems[problem]++;
}

static const open_visit *innermost(const rs_intake *intake)
{
    return intake->stack.count ? &intake->stack.items[intake->stack.count - 1] : NULL;
}

static rs_region_use *use_of(const rs_intake *intake, uint32_t region)
{
    return &intake->worker->builder->regions[region];
}

static void write_state(rs_intake *intake, uint32_t region, rs_time end)
{
    if (end <= intake->state_start)
        return;
    rs_state_row row = {{intake->state_start, end - intake->state_start, use_of(intake, region)->weight}, region};
    rs_track_writer_add(&intake->states, &row);
    intake->state_start = end;
}

/* Call before anything that changes the state. */
static void end_state(rs_intake *intake, rs_time time)
{
    write_state(intake, RS_REGION_TRACER, RS_MIN(intake->flush_end, time));
    const open_visit *visit = innermost(intake);
    if (intake->recording_off)
        write_state(intake, RS_REGION_GAP, time);
    else if (visit || intake->main_thread)
        write_state(intake, visit ? visit->region : RS_REGION_UNNAMED, time);
    intake->state_start = time;
}

/* Below the innermost open visit. Visits that each overlap the next would sink without end, so once they have left
 * many holes the first of those is filled. */
static uint32_t next_depth(const rs_intake *intake)
{
    const open_visit *parent = innermost(intake);
    uint32_t depth = parent ? parent->depth + 1 : 0;
    if (depth > intake->stack.count + MOST_HOLES)
        depth = 0;
    while (depth < intake->lanes.count && intake->taken.items[depth])
        depth++;
    return depth;
}

static void enter(rs_intake *intake, uint32_t region, uint32_t site, rs_time time)
{
    uint32_t depth = next_depth(intake);
    if (depth == RS_DEPTH_LIMIT) {
        intake->too_deep = true;
        return;
    }
    end_state(intake, time);
    if (depth == intake->lanes.count) {
        RS_ARRAY_PUSH(intake->lanes, (rs_track_writer){.extent = &intake->worker->extent, .kind = RS_TRACK_LANE});
        RS_ARRAY_PUSH(intake->taken, false);
    }
    intake->taken.items[depth] = true;
    intake->depths = RS_MAX(intake->depths, depth + 1);
    if (!use_of(intake, region)->visited)
        use_of(intake, region)->visited = true;
    bool recursive = intake->open_counts[region]++ > 0;
    RS_ARRAY_PUSH(intake->stack, (open_visit){time, region, site, depth, recursive});
}

static void note_role(rs_intake *intake, const open_visit *visit, rs_time end)
{
    rs_tally *tally = &intake->worker->tally;
    if (use_of(intake, visit->region)->role == RS_MPI_INIT) {
        tally->inits++;
        tally->init = RS_MAX(tally->init, end);
        return;
    }
    tally->finalizes++;
    tally->finalize = RS_MAX(tally->finalize, visit->start);
    rs_event everyone = {
        .kind = RS_EVENT_COLLECTIVE,
        .collective = RS_COLLECTIVE_SETUP,
        .communicator = RS_FINALIZE_COMMUNICATOR,
        .peer = RS_NONE,
        .position = intake->operations.rank,
        .request = RS_BLOCKING,
    };
    rs_operations_take(&intake->operations, &everyone, (rs_call){visit->start, visit->depth, visit->region});
}

/* A loop of probes may test requests too. */
static bool may_await_requests(const char *function)
{
    return rs_mpi_completes_requests(function) ||
           (rs_mpi_polls(function) && rs_mpi_epoch_of(function) == RS_MPI_EPOCH_NONE);
}

static void close_visit(rs_intake *intake, size_t place, rs_time time, uint64_t folded)
{
    end_state(intake, time);
    open_visit visit = intake->stack.items[place];
    if (place + 1 < intake->stack.count--)
        memmove(intake->stack.items + place, intake->stack.items + place + 1,
                (intake->stack.count - place) * sizeof visit);
    intake->open_counts[visit.region]--;
    intake->taken.items[visit.depth] = false;
    intake->worker->tally.visits++;

    const rs_region_use *use = use_of(intake, visit.region);
    rs_visit_row row = {
        .interval = {visit.start, time - visit.start, use->weight},
        .region = visit.region,
        .folded = (int64_t)RS_MIN(folded, RS_TIME_LIMIT),
        .recursive = visit.recursive,
        .site = visit.site,
    };
    intake->worker->calls[visit.region] += 1 + (uint64_t)row.folded;
    rs_track_writer_add(&intake->lanes.items[visit.depth], &row);
    if (use->role != RS_MPI_OTHER && !visit.recursive)
        note_role(intake, &visit, time);
    if (visit.unfinished)
        rs_operations_hang(&intake->operations, (rs_call){visit.start, visit.depth, visit.region},
                           may_await_requests(intake->worker->builder->definitions.regions.items[visit.region].name),
                           intake->recording_off);
    if (intake->operations.ending.count > 0)
        rs_operations_leave(&intake->operations, visit.depth, time);
    else if (use->is_probe)
        intake->operations.blind_probe = (rs_blocked_call){visit.start, time, visit.region};
}

static void leave(rs_intake *intake, const rs_event *event)
{
    if (intake->open_counts[event->region] == 0) {
        count_problem(intake, RS_PROBLEM_STRAY_LEAVES);
        return;
    }
    size_t place = intake->stack.count - 1;
    for (uint32_t later = RS_MIN(event->position, intake->open_counts[event->region] - 1);
         intake->stack.items[place].region != event->region || later-- > 0;)
        place--;
    if (place + 1 < intake->stack.count)
        count_problem(intake, RS_PROBLEM_OVERLAPPING_VISITS);
    close_visit(intake, place, event->time, event->count);
}

static void take_operation(rs_intake *intake, const rs_event *event)
{
    if (intake->worker->builder->read.by_thread)
        return;
    const open_visit *visit = innermost(intake);
    while (visit && visit > intake->stack.items && use_of(intake, visit->region)->is_detail &&
           rs_weight_bucket(use_of(intake, visit[-1].region)->weight) == RS_ACTIVITY_MPI)
        visit--;
    const rs_region_use *use = visit ? use_of(intake, visit->region) : NULL;
    bool in_mpi = use && rs_weight_bucket(use->weight) == RS_ACTIVITY_MPI;
    if (in_mpi && event->kind == RS_EVENT_SEND && !use->has_sent)
        use_of(intake, visit->region)->has_sent = true;
    if (in_mpi && use->role != RS_MPI_OTHER && event->kind == RS_EVENT_COLLECTIVE)
        return;
    rs_operations_take(&intake->operations, event,
                       in_mpi ? (rs_call){visit->start, visit->depth, visit->region}
                              : (rs_call){event->time, RS_NONE, RS_REGION_UNNAMED});
}

static void take_marker(rs_intake *intake, const rs_event *event)
{
    if (intake->markers_left == 0) {
        count_problem(intake, RS_PROBLEM_LOST_MARKERS);
        return;
    }
    intake->markers_left--;
    rs_worker *worker = intake->worker;
    const char *name = rs_arena_text(&worker->marker_names, event->name, strlen(event->name));
    RS_ARRAY_PUSH(worker->markers, (rs_found_marker){event->time, intake->location, name});
}

static void take_sample(rs_intake *intake, rs_event sample)
{
    const rs_definitions *definitions = &intake->worker->builder->definitions;
    if (definitions->facts.by_thread)
        sample.peer = intake->ranked ? intake->operations.rank : 0;
    rs_sampling_take(&intake->sampling, intake->worker, &sample);
}

static void take_access(rs_intake *intake, const rs_event *event)
{
    const open_visit *visit = innermost(intake);
    rs_access_row row = {event->time, visit ? visit->region : RS_REGION_UNNAMED, event->access,
                         event->peer == RS_NONE ? -1 : (int64_t)event->peer, (int64_t)RS_MIN(event->bytes, INT64_MAX)};
    rs_track_writer_add(&intake->accesses, &row);
}

static void take_counted(rs_intake *intake, const rs_counted_calls *counted)
{
    int64_t calls = (int64_t)RS_MIN(counted->calls, RS_TIME_LIMIT);
    RS_ARRAY_PUSH(intake->counted, (rs_counted_row){counted->span.from, counted->span.to - counted->span.from,
                                                    counted->region, counted->host, calls, counted->inclusive,
                                                    counted->exclusive, counted->shortest, counted->longest});
    use_of(intake, counted->region)->visited = true;
    intake->worker->calls[counted->region] += (uint64_t)calls;
    intake->worker->tally.counted_calls += (uint64_t)calls;
}

static int compare_counted(const void *left, const void *right)
{
    const rs_counted_row *one = left;
    const rs_counted_row *other = right;
    return one->time != other->time ? RS_COMPARE(one->time, other->time) : RS_COMPARE(one->region, other->region);
}

static rs_track_record write_counted(rs_intake *intake)
{
    rs_track_writer writer = {.extent = &intake->worker->extent, .kind = RS_TRACK_COUNTED};
    RS_ARRAY_SORT(intake->counted, compare_counted);
    for (size_t index = 0; index < intake->counted.count; index++)
        rs_track_writer_add(&writer, &intake->counted.items[index]);
    RS_ARRAY_RELEASE(intake->counted);
    rs_track_record track = rs_track_writer_finish(&writer);
    rs_track_writer_release(&writer);
    return track;
}

static void end_coverage(rs_intake *intake, rs_time time)
{
    rs_edge *edge = &intake->worker->builder->edges[intake->operations.rank];
    if (!edge->exists)
        *edge = (rs_edge){true, intake->location, time};
    intake->worker->tally.covered.to = RS_MIN(intake->worker->tally.covered.to, time);
}

static void switch_recording(rs_intake *intake, const rs_event *event)
{
    rs_window *covered = &intake->worker->tally.covered;
    end_state(intake, event->time);
    intake->recording_off = event->kind == RS_EVENT_OFF;
    if (intake->recording_off)
        count_problem(intake, RS_PROBLEM_RECORDING_GAPS);
    if (event->count == 0 || !intake->main_thread)
        return;
    if (intake->recording_off)
        end_coverage(intake, event->time);
    else
        covered->from = RS_MAX(covered->from, event->time);
}

static bool references_are_defined(const rs_intake *intake, const rs_event *event)
{
    const rs_definitions *definitions = &intake->worker->builder->definitions;
    if (event->kind == RS_EVENT_ENTER || event->kind == RS_EVENT_LEAVE)
        return event->region >= RS_FIRST_NAMED_REGION && event->region < definitions->regions.count;
    if (event->kind == RS_EVENT_SEND || event->kind == RS_EVENT_RECEIVE || event->kind == RS_EVENT_PROBE)
        return event->peer < definitions->rank_count;
    return event->kind != RS_EVENT_COUNTER ||
           (event->counter < definitions->counters.count && event->peer < definitions->rank_count);
}

static void dispatch(rs_intake *intake, const rs_event *event)
{
    switch (event->kind) {
    case RS_EVENT_ENTER:
        enter(intake, event->region, event->site, event->time);
        break;
    case RS_EVENT_LEAVE:
        leave(intake, event);
        break;
    case RS_EVENT_FLUSH:
        end_state(intake, event->time);
        intake->flush_end = event->time + (rs_time)RS_MIN(event->count, RS_TIME_LIMIT);
        break;
    case RS_EVENT_OFF:
    case RS_EVENT_ON:
        switch_recording(intake, event);
        break;
    case RS_EVENT_COUNTER:
        take_sample(intake, *event);
        break;
    case RS_EVENT_GRID:
        if (rs_grid_cell_count(event->grid) > rs_grid_cell_count(&intake->seat.shape))
            intake->seat = (rs_grid_seat){event->communicator, *event->grid, intake->operations.rank, event->position};
        break;
    case RS_EVENT_MARKER:
        take_marker(intake, event);
        break;
    case RS_EVENT_ACCESS:
        take_access(intake, event);
        break;
    case RS_EVENT_OTHER:
        break;
    default:
        take_operation(intake, event);
    }
}

static bool take(rs_event_sink *sink, const rs_event *event)
{
    rs_intake *intake = (rs_intake *)sink;
    rs_tally *tally = &intake->worker->tally;
    if (event->kind == RS_EVENT_PROBLEM) {
        tally->problems[event->problem] += event->count;
        if (event->problem == RS_PROBLEM_LOST_EVENTS && intake->ranked && intake->main_thread &&
            intake->extent.from <= intake->extent.to)
            end_coverage(intake, intake->extent.to);
        return true;
    }
    if (event->kind == RS_EVENT_COUNTED) {
        if (intake->ranked)
            take_counted(intake, event->counted);
        return true;
    }
    rs_event repaired;
    rs_time earliest = RS_MAX(intake->extent.to, -RS_TIME_LIMIT);
    if (event->time < earliest || event->time > RS_TIME_LIMIT) {
        count_problem(intake, RS_PROBLEM_TIME_REVERSALS);
        repaired = *event;
        repaired.time = RS_CLAMP(event->time, earliest, RS_TIME_LIMIT);
        event = &repaired;
    }
    if (intake->extent.from > intake->extent.to)
        intake->extent.from = intake->state_start = event->time;
    intake->extent.to = event->time;

    if (!references_are_defined(intake, event))
        count_problem(intake, RS_PROBLEM_UNDEFINED_REFERENCES);
    else if (intake->ranked || event->kind == RS_EVENT_COUNTER)
        dispatch(intake, event);
    if (++tally->events % EVENTS_BETWEEN_CHECKS == 0 && rs_builder_stopped(intake->worker->builder))
        return false;
    return !intake->too_deep;
}

static rs_intake *create_intake(rs_worker *worker)
{
    const rs_builder *builder = worker->builder;
    rs_intake *intake = RS_NEW(rs_intake, 1);
    intake->sink.take = take;
    intake->worker = worker;
    intake->cursor = builder->format->open_cursor(builder->trace);
    intake->open_counts = RS_NEW(uint32_t, builder->definitions.regions.count);
    intake->states = (rs_track_writer){.extent = &worker->extent, .kind = RS_TRACK_STATES};
    intake->accesses = (rs_track_writer){.extent = &worker->extent, .kind = RS_TRACK_ACCESSES};
    return intake;
}

void rs_intake_destroy(rs_intake **intake)
{
    rs_intake *doomed = *intake;
    if (!doomed)
        return;
    doomed->worker->builder->format->close_cursor(doomed->cursor);
    for (size_t depth = 0; depth < doomed->lanes.count; depth++)
        rs_track_writer_release(&doomed->lanes.items[depth]);
    rs_track_writer_release(&doomed->states);
    rs_track_writer_release(&doomed->accesses);
    RS_ARRAY_RELEASE(doomed->counted);
    rs_operations_release(&doomed->operations);
    rs_sampling_release(&doomed->sampling);
    RS_ARRAY_RELEASE(doomed->lanes);
    RS_ARRAY_RELEASE(doomed->taken);
    RS_ARRAY_RELEASE(doomed->stack);
    free(doomed->open_counts);
    free(doomed);
    *intake = NULL;
}

static void finish_location(rs_intake *intake, uint32_t location)
{
    rs_builder *builder = intake->worker->builder;
    for (bool found = false; intake->stack.count > 0;) {
        open_visit *visit = &intake->stack.items[intake->stack.count - 1];
        visit->unfinished = !found && rs_weight_bucket(use_of(intake, visit->region)->weight) == RS_ACTIVITY_MPI;
        found |= visit->unfinished;
        count_problem(intake, RS_PROBLEM_UNCLOSED_VISITS);
        close_visit(intake, intake->stack.count - 1, intake->extent.to, 0);
    }
    end_state(intake, intake->extent.to);
    rs_operations_end(&intake->operations);
    if (intake->recording_off && intake->ranked)
        rs_worker_emit_need(intake->worker, location,
                            (rs_need_row){.time = intake->extent.to, .kind = RS_NEED_RECORDING});
    if (intake->seat.shape.dimensions > 0)
        RS_ARRAY_PUSH(intake->worker->seats, intake->seat);

    rs_location_record *record = &builder->locations[location];
    record->extent = intake->extent;
    record->tracks[RS_TRACK_STATES] = rs_track_writer_finish(&intake->states);
    record->tracks[RS_TRACK_ACCESSES] = rs_track_writer_finish(&intake->accesses);
    record->tracks[RS_TRACK_COUNTED] = write_counted(intake);
    record->lane_count = intake->depths;
    builder->lanes[location] = RS_NEW(rs_track_record, intake->depths);
    for (uint32_t depth = 0; depth < intake->depths; depth++)
        builder->lanes[location][depth] = rs_track_writer_finish(&intake->lanes.items[depth]);
}

bool rs_stage_read(rs_worker *worker, uint32_t location, rs_error *error)
{
    rs_builder *builder = worker->builder;
    if (!worker->intake)
        worker->intake = create_intake(worker);
    rs_intake *intake = worker->intake;
    intake->ranked = location < builder->location_count;
    const rs_location_definition *definition = &builder->definitions.locations.items[location];
    intake->main_thread = (location == 0 || definition[-1].rank != definition->rank) && !definition->idles;
    intake->recording_off = false;
    intake->depths = 0;
    intake->location = location;
    /* An equal share, so that what is kept does not depend on the order of reading. */
    intake->markers_left = RS_MAX(RS_MARKER_LIMIT / RS_MAX(builder->location_count, 1), FEWEST_MARKERS_KEPT);
    intake->seat = (rs_grid_seat){0};
    intake->extent = (rs_window){INT64_MAX, INT64_MIN};
    intake->state_start = INT64_MAX;
    intake->flush_end = INT64_MIN;
    rs_operations_begin(&intake->operations, worker, location);

    rs_retimer retimer = {{rs_retimer_take}, &intake->sink, builder->clock_maps, definition->rank};
    rs_event_sink *sink = builder->clock_maps ? &retimer.sink : &intake->sink;
    uint64_t handle = definition->handle;
    if (handle != RS_NO_HANDLE && !builder->format->read(intake->cursor, handle, sink, error))
        return false;
    if (intake->too_deep)
        return rs_fail(error, "%s nests calls deeper than %s, which is the most that Rankscape reads", builder->path,
                       rs_label_count(RS_DEPTH_LIMIT).text);
    if (intake->ranked)
        finish_location(intake, location);
    rs_sampling_end(&intake->sampling, worker, location);
    worker->tally.extent = rs_window_hull(worker->tally.extent, intake->extent);
    return true;
}
