/* Tells the tracks of the chosen locations to an import, which puts each one's events in order. */
#include "reduce/excerpt/teller.h"
#include "trace/store/cache.h"
#include "trace/store/counters.h"

/* The thread of a rank's samples that lie outside the time of the location that the index gives them. */
#define SENSOR_THREAD UINT32_MAX

static uint32_t region_of(rs_teller *teller, int64_t number)
{
    if (teller->regions[number])
        return teller->regions[number];
    rs_excerpt *excerpt = teller->excerpt;
    rs_region region = rs_index_region(excerpt->index, (uint32_t)number);
    rs_region_definition defined = {region.name, region.group, region.activity};
    if (region.place != RS_NONE)
        defined.place = rs_index_place(excerpt->index, region.place);
    uint32_t own = teller->regions[number] = rs_import_region(excerpt->import, defined);
    while (excerpt->habits.count <= own)
        RS_ARRAY_PUSH(excerpt->habits, 0);
    excerpt->habits.items[own] = (uint8_t)rs_call_habits(region.name, region.activity);
    teller->has_probes |= (excerpt->habits.items[own] & RS_CALL_PROBES) != 0;
    return own;
}

static rs_window clip(const rs_excerpt *excerpt, rs_time from, rs_time to)
{
    return (rs_window){RS_MAX(from, excerpt->window.from), RS_MIN(to, excerpt->window.to)};
}

static bool begins_in_time(const rs_excerpt *excerpt, rs_time start)
{
    return start < excerpt->window.from || rs_excerpt_holds(excerpt, start);
}

static void tell_visits(rs_teller *teller, uint32_t depth)
{
    const rs_excerpt *excerpt = teller->excerpt;
    rs_cursor cursor;
    rs_cursor_open(&cursor, rs_track_of_lane(excerpt->index, teller->location, depth), excerpt->window.from);
    for (const rs_visit_row *row = rs_cursor_row(&cursor);
         row && begins_in_time(excerpt, row->interval.start) && !rs_progress_cancelled(excerpt->options.progress);
         row = rs_cursor_next(&cursor))
        if (rs_filter_keeps_visit(teller->filter, (uint32_t)row->region, row->interval.length))
            rs_import_visit(excerpt->import, teller->lane,
                            clip(excerpt, row->interval.start, rs_interval_end(&row->interval)),
                            region_of(teller, row->region), (uint64_t)row->folded);
}

static void tell_event(const rs_teller *teller, rs_event_kind kind, rs_time time, uint64_t count)
{
    rs_import_event(teller->excerpt->import, teller->lane, RS_IN_TURN,
                    &(rs_event){kind, .time = time, .peer = RS_NONE, .count = count});
}

static void tell_interruptions(const rs_teller *teller)
{
    const rs_excerpt *excerpt = teller->excerpt;
    rs_window covered = rs_index_summary(excerpt->index)->covered;
    rs_track states = rs_track_of(excerpt->index, teller->location, RS_TRACK_STATES);
    uint64_t sums[RS_SUMS];
    rs_track_total(&states, excerpt->window, sums);
    if (sums[RS_ACTIVITY_TRACER] + sums[RS_ACTIVITY_GAP] == 0)
        return;
    rs_cursor cursor;
    rs_cursor_open(&cursor, states, excerpt->window.from);
    for (const rs_state_row *row = rs_cursor_row(&cursor); row && row->interval.start < excerpt->window.to;) {
        int64_t region = row->region;
        rs_window time = {row->interval.start, row->interval.start};
        for (; row && row->region == region && row->interval.start == time.to && time.to < excerpt->window.to;
             row = rs_cursor_next(&cursor))
            time.to = rs_interval_end(&row->interval);
        time = clip(excerpt, time.from, time.to);
        if (region == RS_REGION_TRACER)
            tell_event(teller, RS_EVENT_FLUSH, time.from, (uint64_t)(time.to - time.from));
        if (region == RS_REGION_GAP) {
            tell_event(teller, RS_EVENT_OFF, time.from, time.from == covered.to);
            tell_event(teller, RS_EVENT_ON, time.to, time.to == covered.from);
        }
    }
}

static void tell_accesses(const rs_teller *teller)
{
    const rs_excerpt *excerpt = teller->excerpt;
    rs_cursor cursor;
    rs_cursor_open(&cursor, rs_track_of(excerpt->index, teller->location, RS_TRACK_ACCESSES), excerpt->window.from);
    for (const rs_access_row *row = rs_cursor_row(&cursor); row && rs_excerpt_holds(excerpt, row->time);
         row = rs_cursor_next(&cursor)) {
        bool has_target = row->target >= 0 && row->target < rs_index_summary(excerpt->index)->rank_count;
        uint32_t target = has_target ? rs_rank_set_position(teller->ranks, (uint32_t)row->target) : RS_NONE;
        if ((!has_target || target != RS_NONE) && rs_filter_keeps_region(teller->filter, (uint32_t)row->region))
            rs_import_event(excerpt->import, teller->lane, RS_AT_CLOSE,
                            &(rs_event){RS_EVENT_ACCESS, .time = row->time, .peer = target,
                                        .bytes = (uint64_t)row->bytes, .count = teller->regions[row->region],
                                        .access = (rs_access_kind)row->kind});
    }
}

static uint32_t lane_of(rs_excerpt *excerpt, uint32_t rank, uint32_t thread, uint32_t location)
{
    uint32_t number = rs_import_lane(excerpt->import, rank, thread);
    if (number == excerpt->origins.count) {
        RS_ARRAY_PUSH(excerpt->origins, location);
        rs_location facts = rs_index_location(excerpt->index, location);
        rs_lane *lane = rs_import_lane_at(excerpt->import, number);
        lane->name = thread == SENSOR_THREAD ? "sensors" : facts.name;
        lane->node = facts.node;
    }
    return number;
}

static void tell_series(const rs_teller *teller, const rs_series_record *series, uint64_t sensor)
{
    rs_excerpt *excerpt = teller->excerpt;
    const rs_counter_record *record = &excerpt->index->counters[series->counter];
    rs_counter named = rs_index_counter(excerpt->index, series->counter);
    uint32_t counter = rs_definitions_counter(
        &excerpt->definitions, (rs_counter_definition){named.name, named.unit, (rs_counter_kind)record->kind,
                                                       (rs_counter_timing)record->timing});
    rs_track samples = rs_track_of_samples(excerpt->index, series);
    rs_cursor cursor;
    rs_cursor_open_at(&cursor, samples, samples.rows - 1);
    const rs_sample_row *row = rs_cursor_row(&cursor);
    rs_window extent = rs_index_location(excerpt->index, teller->location).extent;
    bool own = row && rs_track_page_start(&samples, 0) >= extent.from && row->time <= extent.to &&
               rs_import_lane_at(excerpt->import, teller->lane)->rows > 0;
    /* A level that was set before the window still holds in it. */
    uint64_t first = rs_track_count_before(&samples, excerpt->window.from);
    first -= first > 0 && record->kind == RS_COUNTER_LEVEL && record->timing == RS_TIMING_UNTIL_NEXT;
    if (first == samples.rows)
        return;
    uint32_t lane = own ? teller->lane : lane_of(excerpt, teller->rank, SENSOR_THREAD, teller->location);
    rs_cursor_open_at(&cursor, samples, first);
    for (row = rs_cursor_row(&cursor); row && begins_in_time(excerpt, row->time); row = rs_cursor_next(&cursor))
        rs_import_counter(excerpt->import, lane, RS_MAX(row->time, excerpt->window.from), counter,
                          rs_real_of(row->value), sensor);
}

static void tell_counters(const rs_teller *teller)
{
    const rs_index *index = teller->excerpt->index;
    rs_series_range range = rs_index_series(index, index->locations[teller->location].rank);
    uint64_t sensor = 0;
    for (const rs_series_record *series = range.first; series < range.end; series++) {
        sensor = series > range.first && series->counter == series[-1].counter ? sensor + 1 : 0;
        if (series->location == teller->location)
            tell_series(teller, series, sensor);
    }
}

static void tell_location(rs_teller *teller)
{
    rs_excerpt *excerpt = teller->excerpt;
    const rs_location_record *record = &excerpt->index->locations[teller->location];
    rs_window extent = rs_index_location(excerpt->index, teller->location).extent;
    extent = clip(excerpt, extent.from, extent.to);
    if (record->extent.from <= record->extent.to && extent.from <= extent.to) {
        /* A thread stays one though all its calls are left out. */
        rs_import_lane_at(excerpt->import, teller->lane)->calls++;
        rs_import_moment(excerpt->import, teller->lane, extent.from);
        rs_import_moment(excerpt->import, teller->lane, extent.to);
    }
    for (uint32_t depth = 0; depth < record->lane_count; depth++)
        tell_visits(teller, depth);
    tell_interruptions(teller);
    rs_teller_tell_traffic(teller);
    tell_accesses(teller);
    tell_counters(teller);
    rs_import_lane_at(excerpt->import, teller->lane)->initialises = teller->lane == teller->rank;
}

static void tell_markers(rs_teller *teller)
{
    rs_excerpt *excerpt = teller->excerpt;
    const rs_index *index = excerpt->index;
    for (size_t number = 0; number < index->marker_count; number++) {
        const rs_marker_record *marker = &index->markers[number];
        uint32_t rank = marker->location == RS_NONE ? 0 : rs_teller_rank_of(teller, marker->location);
        if (rank == RS_NONE || !rs_excerpt_holds(excerpt, marker->time))
            continue;
        teller->lane = 0;
        if (marker->location != RS_NONE) {
            uint32_t first = index->ranks[index->locations[marker->location].rank].first_location;
            teller->lane = lane_of(excerpt, rank, marker->location - first, marker->location);
        }
        tell_event(teller, RS_EVENT_MARKER, marker->time, number);
    }
}

static void tell_ranks(rs_teller *teller)
{
    rs_excerpt *excerpt = teller->excerpt;
    const rs_rank *ranks = excerpt->index->ranks;
    for (uint32_t rank = 0; rank < teller->ranks->count; rank++)
        lane_of(excerpt, rank, 0, ranks[rs_rank_set_at(teller->ranks, rank)].first_location);
    for (teller->rank = 0; teller->rank < teller->ranks->count && rs_import_goes_on(excerpt->import); teller->rank++) {
        rs_rank own = ranks[rs_rank_set_at(teller->ranks, teller->rank)];
        for (uint32_t thread = 0; thread < own.location_count; thread++) {
            teller->location = own.first_location + thread;
            teller->lane = lane_of(excerpt, teller->rank, thread, teller->location);
            tell_location(teller);
        }
        rs_progress_advance(excerpt->options.progress, 1);
    }
}

/* The window keeps its length though no location may reach its ends. */
static void tell_window(rs_excerpt *excerpt)
{
    rs_import *import = excerpt->import;
    rs_window reached = {INT64_MAX, INT64_MIN};
    for (size_t lane = 0; lane < import->lanes.count; lane++)
        reached = rs_window_hull(reached, import->lanes.items[lane].extent);
    if (reached.from == 0 && reached.to == excerpt->window.to - excerpt->window.from)
        return;
    uint32_t lane = lane_of(excerpt, 0, SENSOR_THREAD, excerpt->origins.items[0]);
    rs_import_moment(import, lane, excerpt->window.from);
    rs_import_moment(import, lane, excerpt->window.to);
}

static void describe_run(rs_excerpt *excerpt, const rs_rank_set *ranks)
{
    static const rs_problem lasting[] = {RS_PROBLEM_UNFINISHED_RANKS, RS_PROBLEM_CUT_STREAMS,
                                         RS_PROBLEM_MISSING_STREAMS, RS_PROBLEM_LOST_EVENTS};
    const rs_index *index = excerpt->index;
    const rs_summary *summary = rs_index_summary(index);
    rs_definitions *definitions = &excerpt->definitions;
    definitions->facts = summary->facts;
    definitions->facts.stopped = 0;
    for (size_t place = 0; place < RS_COUNT(lasting); place++)
        definitions->problems[lasting[place]] = summary->problems[lasting[place]];
    bool has_grid = ranks->count == summary->rank_count && index->header->grid.dimensions > 0;
    for (uint32_t rank = 0; has_grid && rank < ranks->count; rank++)
        if (index->cells[rank] != RS_NONE)
            RS_ARRAY_PUSH(definitions->seats, (rs_grid_seat){0, index->header->grid, rank, index->cells[rank]});
    size_t kept = 0;
    for (size_t place = 0; place < definitions->locations.count; place++)
        if (definitions->locations.items[place].handle < excerpt->origins.count)
            definitions->locations.items[kept++] = definitions->locations.items[place];
    definitions->locations.count = kept;
}

static bool tell_all(rs_excerpt *excerpt, const rs_rank_set *ranks, const rs_filter *filter, rs_error *error)
{
    rs_import *import = excerpt->import;
    import->has_origin = import->states_collectives = import->keeps_idle_ranks = import->visits_in_turn = true;
    import->origin = excerpt->window.from;
    rs_teller teller = {excerpt, ranks, filter, RS_NEW(uint32_t, rs_index_summary(excerpt->index)->region_count),
                        .links = RS_MAP_OF(bool)};
    rs_teller_define_world(&teller);
    tell_ranks(&teller);
    tell_markers(&teller);
    tell_window(excerpt);
    free(teller.regions);
    rs_map_release(&teller.communicators);
    rs_map_release(&teller.links);
    if (!rs_index_sound(excerpt->index, error) || !rs_import_finish(import, error))
        return false;
    describe_run(excerpt, ranks);
    excerpt->cursor = rs_import_open_cursor(import);
    return true;
}

static char *find_scratch_folder(const rs_store_options *options, rs_error *error)
{
    rs_cache cache = {.folder = options->index_folder};
    char *folder = cache.folder || rs_cache_locate(&cache, error) ? rs_text_new("%s", cache.folder) : NULL;
    rs_cache_release(&cache);
    return folder;
}

rs_excerpt *rs_excerpt_create(rs_index *index, const char *path, const rs_store_options *options,
                              const rs_excerpt_request *request, rs_error *error)
{
    rs_time duration = rs_index_summary(index)->duration;
    rs_excerpt *excerpt = RS_NEW(rs_excerpt, 1);
    excerpt->index = index;
    excerpt->window.from = RS_CLAMP(request->window.from, 0, duration);
    excerpt->window.to = RS_CLAMP(request->window.to, excerpt->window.from, duration);
    excerpt->scratch_folder = find_scratch_folder(options, error);
    excerpt->options = (rs_read_options){
        .scratch_folder = excerpt->scratch_folder, .memory = options->memory, .progress = request->progress};
    rs_progress_stage(request->progress, "reading the index", request->share, request->ranks->count);
    rs_filter *filter = NULL;
    if (excerpt->scratch_folder &&
        rs_filter_create(&filter, index, NULL, request->filter ? request->filter : "", error))
        excerpt->import = rs_import_create(path, &excerpt->options, &excerpt->definitions);
    if (!excerpt->import || !tell_all(excerpt, rs_rank_set_rising(request->ranks), filter, error))
        rs_excerpt_destroy(&excerpt);
    rs_filter_destroy(&filter);
    return excerpt;
}

void rs_excerpt_destroy(rs_excerpt **excerpt)
{
    rs_excerpt *doomed = *excerpt;
    if (!doomed)
        return;
    if (doomed->cursor)
        rs_import_close_cursor(doomed->cursor);
    rs_import_destroy(&doomed->import);
    rs_definitions_release(&doomed->definitions);
    RS_ARRAY_RELEASE(doomed->origins);
    RS_ARRAY_RELEASE(doomed->habits);
    free(doomed->scratch_folder);
    free(doomed);
    *excerpt = NULL;
}

const rs_definitions *rs_excerpt_definitions(const rs_excerpt *excerpt)
{
    return &excerpt->definitions;
}

uint64_t rs_excerpt_severed_messages(const rs_excerpt *excerpt)
{
    return excerpt->severed_messages;
}
