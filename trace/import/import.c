/* Takes the records. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "trace/import/rows.h"
#include "trace/mpi/functions.h"
#include "trace/store/options.h"
#include "trace/store/rows.h"

enum { MEMORY_SHARES = 8 };

/* So that a time, a lane's shift and a length together stay within the limit. */
#define FARTHEST (RS_TIME_LIMIT / 4)

static const rs_window NO_EXTENT = {INT64_MAX, INT64_MIN};

rs_import *rs_import_create(const char *path, const rs_read_options *options, rs_definitions *definitions)
{
    rs_import *import = RS_NEW(rs_import, 1);
    *import = (rs_import){
        .options = options,
        .definitions = definitions,
        .collectives_from = INT64_MIN,
        .lane_numbers = RS_MAP_OF(uint32_t),
        .region_numbers = RS_MAP_OF(uint32_t),
        .member_numbers = RS_MAP_OF(bool),
        .seats = RS_MAP_OF(uint32_t),
        .sizes = RS_MAP_OF(uint32_t),
        .extent = NO_EXTENT,
    };
    import->path = rs_arena_text(&import->texts, path, strlen(path));
    import->sorter = rs_sorter_create(&(rs_sorter_parameters){
        .shape = {RS_COLUMNS_OF(rs_import_row), offsetof(rs_import_row, kind) / sizeof(int64_t)},
        .workers = 1,
        .sorts_behind = true,
        .memory = (options->memory ? options->memory : RS_DEFAULT_MEMORY) / MEMORY_SHARES,
        .folder = options->scratch_folder,
    });
    return import;
}

void rs_import_destroy(rs_import **import)
{
    rs_import *doomed = *import;
    if (!doomed)
        return;
    rs_sorter_destroy(&doomed->sorter);
    RS_ARRAY_RELEASE(doomed->lanes);
    RS_ARRAY_RELEASE(doomed->functions);
    RS_ARRAY_RELEASE(doomed->members);
    RS_ARRAY_RELEASE(doomed->markers);
    RS_ARRAY_RELEASE(doomed->located);
    rs_map_release(&doomed->lane_numbers);
    rs_map_release(&doomed->region_numbers);
    rs_map_release(&doomed->member_numbers);
    rs_map_release(&doomed->seats);
    rs_map_release(&doomed->sizes);
    rs_arena_release(&doomed->texts);
    free(doomed);
    *import = NULL;
}

void rs_import_close(void *trace)
{
    rs_import *import = trace;
    rs_import_destroy(&import);
}

bool rs_import_goes_on(const rs_import *import)
{
    return !import->overflows && import->definitions->regions.count <= RS_REGION_LIMIT &&
           !rs_sorter_failure(import->sorter) && !rs_progress_cancelled(import->options->progress);
}

uint32_t rs_import_lane(rs_import *import, uint64_t process, uint64_t thread)
{
    uint64_t key = rs_hash_mix(rs_hash_mix(0, process), thread);
    const uint32_t *known = rs_map_find(&import->lane_numbers, key);
    if (known)
        return *known;
    if (import->lanes.count == RS_LOCATION_LIMIT) {
        import->overflows = true;
        return 0;
    }
    *(uint32_t *)rs_map_insert(&import->lane_numbers, key) = (uint32_t)import->lanes.count;
    RS_ARRAY_PUSH(import->lanes,
                  (rs_lane){process, thread, .end = RS_NO_TIME, .latest = INT64_MIN, .extent = NO_EXTENT});
    return (uint32_t)import->lanes.count - 1;
}

uint32_t rs_import_region(rs_import *import, rs_region_definition region)
{
    uint32_t *number = rs_map_insert(&import->region_numbers, rs_hash_word(0, region.name));
    if (*number != 0)
        return *number;
    char *name = rs_text_new("%.*s", RS_NAME_LIMIT, *rs_past_blanks(region.name) ? region.name : "unnamed");
    region.name = name;
    *number = rs_definitions_region(import->definitions, region);
    free(name);
    while (import->functions.count < import->definitions->regions.count) {
        const rs_region_definition *added = &import->definitions->regions.items[import->functions.count];
        RS_ARRAY_PUSH(import->functions, added->activity == RS_ACTIVITY_MPI ? rs_mpi_function_find(added->name) : NULL);
    }
    return *number;
}

uint32_t rs_import_named(rs_import *import, const char *name)
{
    return rs_import_region(import, (rs_region_definition){name, "user"});
}

rs_time rs_import_seconds(double seconds)
{
    if (!(fabs(seconds) < (double)(INT64_MAX / RS_SECOND) - 1))
        return RS_NO_TIME;
    double whole = floor(seconds);
    return (rs_time)whole * RS_SECOND + llround((seconds - whole) * (double)RS_SECOND);
}

/* Makes a time count from the origin. */
static bool place(rs_import *import, rs_time *time)
{
    if (!import->has_origin && *time != RS_NO_TIME) {
        import->origin = *time;
        import->has_origin = true;
    }
    if (*time != RS_NO_TIME && !__builtin_sub_overflow(*time, import->origin, time) && *time >= -FARTHEST &&
        *time <= FARTHEST)
        return true;
    rs_import_count(import, RS_PROBLEM_UNREADABLE_RECORDS);
    return false;
}

static int64_t order_of(rs_moment_order order)
{
    return order == RS_AT_OPENING ? RS_ORDER_OPENING : order;
}

/* Returns the row's lane, or null if it was left out. */
static rs_lane *add(rs_import *import, rs_import_row *row)
{
    if (!place(import, &row->time))
        return NULL;
    rs_lane *lane = &import->lanes.items[row->lane];
    row->serial = row->serial ? row->serial : import->serial++;
    lane->rows++;
    lane->extent = rs_window_hull(lane->extent, (rs_window){row->time, row->time});
    rs_sorter_add(import->sorter, 0, row);
    return lane;
}

static void note_call(const rs_import *import, rs_lane *lane, uint32_t region)
{
    const rs_mpi_function *function = import->functions.items[region];
    lane->calls++;
    lane->mpi_calls += import->definitions->regions.items[region].activity == RS_ACTIVITY_MPI;
    if (!function)
        return;
    lane->initialises |= function->role == RS_MPI_INIT;
    if (rs_collective_kind_name(function->collective))
        lane->collectives += rs_hash_text(0, function->name);
}

static void add_step(rs_import *import, uint32_t number, rs_time time, int64_t kind, uint32_t region)
{
    rs_import_row row = {number, time, RS_IN_TURN, .kind = kind, .subject = region};
    rs_lane *lane = add(import, &row);
    if (!lane)
        return;
    if (row.time < lane->latest)
        rs_import_count(import, RS_PROBLEM_UNORDERED_EVENTS);
    lane->latest = row.time;
    if (kind == RS_EVENT_ENTER || kind == RS_ROW_PUSH)
        note_call(import, lane, region);
}

void rs_import_enter(rs_import *import, uint32_t lane, rs_time time, uint32_t region)
{
    add_step(import, lane, time, RS_EVENT_ENTER, region);
}

void rs_import_leave(rs_import *import, uint32_t lane, rs_time time, uint32_t region)
{
    add_step(import, lane, time, RS_EVENT_LEAVE, region);
}

void rs_import_leave_folded(rs_import *import, uint32_t lane, rs_time time, uint32_t region, uint64_t folded)
{
    add(import,
        &(rs_import_row){lane, time, RS_IN_TURN, .kind = RS_EVENT_LEAVE, .subject = region, .count = (int64_t)folded});
}

void rs_import_push(rs_import *import, uint32_t lane, rs_time time, uint32_t region)
{
    add_step(import, lane, time, RS_ROW_PUSH, region);
}

void rs_import_pop(rs_import *import, uint32_t lane, rs_time time, bool all)
{
    add_step(import, lane, time, all ? RS_ROW_CLEAR : RS_ROW_POP, 0);
}

static rs_lane *add_stretch(rs_import *import, rs_import_row row, rs_time end)
{
    if (end == RS_NO_TIME || __builtin_sub_overflow(end, row.time, &row.amount) || row.amount < 0 ||
        row.amount > FARTHEST) {
        rs_import_count(import, RS_PROBLEM_UNREADABLE_RECORDS);
        return NULL;
    }
    row.order = import->visits_in_turn ? RS_IN_TURN : RS_ORDER_OPENING - 1 - row.amount;
    rs_lane *lane = add(import, &row);
    if (lane)
        lane->extent.to = RS_MAX(lane->extent.to, row.time + row.amount);
    return lane;
}

void rs_import_visit(rs_import *import, uint32_t lane, rs_window time, uint32_t region, uint64_t folded)
{
    rs_import_row row = {lane, time.from, .kind = RS_ROW_VISIT, .subject = region, .count = (int64_t)folded};
    rs_lane *taker = add_stretch(import, row, time.to);
    if (taker)
        note_call(import, taker, region);
}

void rs_import_backdrop(rs_import *import, uint32_t lane, rs_window time, uint32_t region)
{
    rs_lane *taker =
        add_stretch(import, (rs_import_row){lane, time.from, .kind = RS_ROW_BACKDROP, .subject = region}, time.to);
    if (taker) {
        taker->calls++;
        taker->has_backdrop = true;
    }
}

static void add_transfer(rs_import *import, rs_import_row row, rs_transfer transfer)
{
    row.serial = transfer.turn;
    row.subject = transfer.peer;
    row.amount = RS_MAX(transfer.bytes, 0);
    row.communicator = (int64_t)transfer.communicator;
    row.request = (int64_t)transfer.request;
    row.count = (int64_t)transfer.pairing;
    rs_lane *lane = add(import, &row);
    if (lane)
        lane->calls++;
}

void rs_import_transfer(rs_import *import, uint32_t lane, rs_time time, rs_moment_order order, rs_event_kind kind,
                        rs_transfer transfer)
{
    if (kind == RS_EVENT_SEND) {
        import->transfers++;
        import->sized_transfers += transfer.bytes >= 0;
        import->tagged_transfers += transfer.tag >= 0;
    }
    add_transfer(import, (rs_import_row){lane, time, order_of(order), .kind = kind, .detail = RS_MAX(transfer.tag, 0)},
                 transfer);
}

void rs_import_message(rs_import *import, uint32_t sender, rs_window flight, rs_time posted, rs_transfer transfer)
{
    uint32_t receiver = transfer.peer;
    transfer.pairing = import->transfers + 1;
    rs_import_transfer(import, sender, flight.from, RS_AT_OPENING, RS_EVENT_SEND, transfer);
    transfer.peer = sender;
    if (posted != RS_NO_TIME && posted < flight.to) {
        transfer.request = transfer.pairing;
        rs_import_transfer(import, receiver, posted, RS_AT_OPENING, RS_EVENT_POST, transfer);
    }
    rs_import_transfer(import, receiver, flight.to, RS_AT_CLOSE, RS_EVENT_RECEIVE, transfer);
}

void rs_import_collective(rs_import *import, uint32_t lane, rs_time time, rs_moment_order order,
                          rs_collective_kind kind, rs_transfer transfer)
{
    import->states_collectives = true;
    rs_import_member(import, transfer.communicator, lane, RS_NONE);
    add_transfer(import, (rs_import_row){lane, time, order_of(order), .kind = RS_EVENT_COLLECTIVE, .detail = kind},
                 transfer);
}

void rs_import_member(rs_import *import, uint64_t communicator, uint32_t lane, uint32_t position)
{
    bool *known = rs_map_insert(&import->member_numbers, rs_import_seat_key(communicator, lane));
    if (!*known)
        RS_ARRAY_PUSH(import->members, (rs_import_membership){communicator, lane, position});
    *known = true;
}

void rs_import_counter(rs_import *import, uint32_t lane, rs_time time, uint32_t counter, double value, uint64_t sensor)
{
    add(import, &(rs_import_row){lane, time, RS_IN_TURN, .kind = RS_EVENT_COUNTER, .subject = counter,
                                 .amount = rs_bits_of(value), .request = (int64_t)sensor});
}

void rs_import_event(rs_import *import, uint32_t lane, rs_moment_order order, const rs_event *event)
{
    add(import,
        &(rs_import_row){lane, event->time, order_of(order), .kind = event->kind, .subject = event->peer,
                         .detail = event->access, .amount = (int64_t)event->bytes, .count = (int64_t)event->count});
}

void rs_import_marker(rs_import *import, uint32_t lane, rs_time time, const char *name, bool everywhere)
{
    rs_import_row row = {lane, time, RS_IN_TURN, .kind = RS_EVENT_OTHER};
    if (!add(import, &row))
        return;
    if (import->markers.count == RS_MARKER_LIMIT) {
        rs_import_count(import, RS_PROBLEM_LOST_MARKERS);
        return;
    }
    name = rs_past_blanks(name);
    name = rs_arena_text(&import->texts, name, strnlen(name, RS_MARKER_NAME_LIMIT));
    RS_ARRAY_PUSH(import->markers, (rs_import_mark){row.time, lane, everywhere, name});
}

bool rs_import_moment(rs_import *import, uint32_t lane, rs_time time)
{
    if (lane != RS_NONE)
        return add(import, &(rs_import_row){lane, time, RS_IN_TURN, .kind = RS_EVENT_OTHER});
    if (!place(import, &time))
        return false;
    import->extent = rs_window_hull(import->extent, (rs_window){time, time});
    return true;
}
