/* ASCII SDDF as a trace. */
#include "trace/facts.h"
#include "trace/formats/formats.h"
#include "trace/formats/sddf/meanings.h"
#include "trace/import/importer.h"

typedef struct record {
    rs_import *import;
    const rs_sddf_meaning *meaning;
    const char *const *values;
    bool ours; /* its file has each thread's records in their true order */
    uint32_t lane;
    rs_time time;
    rs_time unit;
} record;

static bool recognise(const rs_format_sample *file)
{
    return rs_sddf_begins(rs_sample_text(file));
}

static const char *text_of(const record *own, rs_sddf_part part)
{
    return own->meaning->fields[part] < 0 ? "" : own->values[own->meaning->fields[part]];
}

static int64_t number_of(const record *own, rs_sddf_part part, int64_t otherwise)
{
    int64_t number;
    return rs_scan_integer(&(const char *){text_of(own, part)}, &number) ? number : otherwise;
}

static const char *name_of(const record *own)
{
    return *text_of(own, RS_SDDF_NAME) ? text_of(own, RS_SDDF_NAME) : own->meaning->title;
}

/* Pablo tells procedures and loops apart by number, and an exit has the entry's negated. */
static uint32_t region_of(const record *own)
{
    const char *category = text_of(own, RS_SDDF_GROUP);
    rs_region_definition region = {name_of(own), "user"};
    if (*category)
        region.activity = rs_activity_of_category(category, &region.group);
    const char *identifier = text_of(own, RS_SDDF_IDENTIFIER);
    if (!*identifier || *text_of(own, RS_SDDF_NAME) || own->meaning->role == RS_SDDF_VISIT)
        return rs_import_region(own->import, region);
    char *numbered = rs_text_new("%s%s", own->meaning->title, identifier + (*identifier == '-'));
    uint32_t number = rs_import_named(own->import, numbered);
    free(numbered);
    return number;
}

static void take_visit(const record *own)
{
    const char *text = text_of(own, RS_SDDF_DURATION);
    rs_time length = rs_scan_time(text, strlen(text), own->unit);
    rs_time end;
    if (length == RS_NO_TIME || __builtin_add_overflow(own->time, length, &end))
        end = RS_NO_TIME;
    rs_import_visit(own->import, own->lane, (rs_window){own->time, end}, region_of(own),
                    (uint64_t)RS_MAX(number_of(own, RS_SDDF_CALLS, 1), 1) - 1);
}

static rs_transfer transfer_of(const record *own)
{
    int64_t peer = number_of(own, RS_SDDF_PEER, -1);
    return (rs_transfer){peer < 0 ? RS_NONE : rs_import_lane(own->import, (uint64_t)peer, 0),
                         (int32_t)number_of(own, RS_SDDF_TAG, -1), number_of(own, RS_SDDF_BYTES, -1),
                         (uint32_t)number_of(own, RS_SDDF_COMMUNICATOR, 0),
                         (uint64_t)number_of(own, RS_SDDF_REQUEST, 0)};
}

static rs_moment_order order_of(const record *own, rs_moment_order likeliest)
{
    return own->ours ? RS_IN_TURN : likeliest;
}

static void take_exit(const record *own)
{
    int64_t calls = own->ours ? number_of(own, RS_SDDF_CALLS, 1) : 1;
    if (calls > 1)
        rs_import_leave_folded(own->import, own->lane, own->time, region_of(own), (uint64_t)calls - 1);
    else
        rs_import_leave(own->import, own->lane, own->time, region_of(own));
}

static void take_transfer(const record *own, rs_event_kind kind)
{
    rs_transfer transfer = transfer_of(own);
    if (kind == RS_EVENT_POST)
        transfer.communicator = RS_UNKNOWN_COMMUNICATOR;
    bool closes = kind == RS_EVENT_RECEIVE || kind == RS_EVENT_COMPLETE;
    if (transfer.peer == RS_NONE && kind != RS_EVENT_POST && kind != RS_EVENT_COMPLETE)
        rs_import_moment(own->import, own->lane, own->time);
    else
        rs_import_transfer(own->import, own->lane, own->time, order_of(own, closes ? RS_AT_CLOSE : RS_AT_OPENING), kind,
                           transfer);
}

static void take_collective(const record *own)
{
    rs_collective_kind found = RS_COLLECTIVE_SETUP;
    for (rs_collective_kind kind = 0; (int)kind < RS_COLLECTIVE_KINDS; kind++)
        if (rs_collective_kind_name(kind) && strcmp(rs_collective_kind_name(kind), text_of(own, RS_SDDF_KIND)) == 0)
            found = kind;
    rs_import_collective(own->import, own->lane, own->time, order_of(own, RS_AT_OPENING), found, transfer_of(own));
}

static void take_access(const record *own)
{
    rs_transfer transfer = transfer_of(own);
    rs_event event = {RS_EVENT_OTHER, .time = own->time, .peer = transfer.peer,
                      .bytes = (uint64_t)RS_MAX(transfer.bytes, 0)};
    for (rs_access_kind kind = 0; (int)kind < RS_ACCESS_KINDS; kind++) {
        if (strcmp(rs_access_kind_name(kind), text_of(own, RS_SDDF_KIND)) == 0) {
            event.kind = RS_EVENT_ACCESS;
            event.access = kind;
        }
    }
    rs_import_event(own->import, own->lane, order_of(own, RS_AT_OPENING), &event);
}

static void take_tracer(const record *own)
{
    const char *word = text_of(own, RS_SDDF_KIND);
    rs_event event = {RS_EVENT_OTHER, .time = own->time, .peer = RS_NONE,
                      .count = (uint64_t)RS_MAX(number_of(own, RS_SDDF_VALUE, 0), 0)};
    if (strcmp(word, "flush") == 0)
        event.kind = RS_EVENT_FLUSH;
    else if (strcmp(word, "off") == 0)
        event.kind = RS_EVENT_OFF;
    else if (strcmp(word, "on") == 0)
        event.kind = RS_EVENT_ON;
    rs_import_event(own->import, own->lane, RS_IN_TURN, &event);
}

static void take_counter(const record *own)
{
    rs_counter_definition counter = {name_of(own), text_of(own, RS_SDDF_UNIT), RS_COUNTER_TOTAL};
    while (counter.kind < RS_COUNTER_LEVEL &&
           strcmp(rs_counter_kind_name(counter.kind), text_of(own, RS_SDDF_KIND)) != 0)
        counter.kind++;
    int64_t timing =
        number_of(own, RS_SDDF_TIMING, counter.kind == RS_COUNTER_LEVEL ? RS_TIMING_UNTIL_NEXT : RS_TIMING_POINT);
    counter.timing = (rs_counter_timing)RS_CLAMP(timing, RS_TIMING_POINT, RS_TIMING_UNTIL_NEXT);
    rs_import_counter(own->import, own->lane, own->time, rs_definitions_counter(own->import->definitions, counter),
                      rs_scan_real(text_of(own, RS_SDDF_VALUE)), (uint64_t)number_of(own, RS_SDDF_SENSOR, 0));
}

static void take_location(const record *own)
{
    rs_import *import = own->import;
    rs_lane *lane = rs_import_lane_at(import, own->lane);
    lane->name = rs_arena_format(&import->texts, "%s", name_of(own));
    lane->node = rs_arena_format(&import->texts, "%s", text_of(own, RS_SDDF_HOST));
    lane->main = lane->order == 0;
    import->keeps_idle_ranks = true;
    if (own->ours)
        rs_import_keep_lane(import, own->lane);
}

static void take(const record *own)
{
    static const rs_event_kind transfers[] = {RS_EVENT_SEND,     RS_EVENT_RECEIVE, RS_EVENT_POST,
                                              RS_EVENT_COMPLETE, RS_EVENT_PROBE,   RS_EVENT_NEIGHBOUR};
    rs_sddf_role role = own->meaning->role;
    if (role == RS_SDDF_LOCATION)
        take_location(own);
    else if (role == RS_SDDF_ENTRY)
        rs_import_enter(own->import, own->lane, own->time, region_of(own));
    else if (role == RS_SDDF_EXIT)
        take_exit(own);
    else if (role == RS_SDDF_VISIT)
        take_visit(own);
    else if (role >= RS_SDDF_SEND && role <= RS_SDDF_NEIGHBOUR)
        take_transfer(own, transfers[role - RS_SDDF_SEND]);
    else if (role == RS_SDDF_ACCESS)
        take_access(own);
    else if (role == RS_SDDF_TRACER)
        take_tracer(own);
    else if (role == RS_SDDF_COLLECTIVE)
        take_collective(own);
    else if (role == RS_SDDF_COUNTER)
        take_counter(own);
    else if (role == RS_SDDF_MARKER)
        rs_import_marker(own->import, own->lane, own->time, name_of(own), false);
    else
        rs_import_moment(own->import, own->lane, own->time);
}

static void take_data(rs_import *import, const rs_sddf_meaning *meaning, const char *const *values, bool ours)
{
    record own = {import, meaning, values, ours, .unit = RS_SECOND};
    if (meaning->role == RS_SDDF_NOTHING)
        return;
    if (!meaning->in_seconds && import->options->time_unit)
        own.unit = import->options->time_unit;
    else if (!meaning->in_seconds)
        import->definitions->facts.guessed_unit = RS_SECOND;
    const char *time = text_of(&own, RS_SDDF_TIME);
    own.time = rs_scan_time(time, strlen(time), own.unit);
    int64_t process = number_of(&own, RS_SDDF_PROCESS, -1);
    if (process >= 0) {
        own.lane = rs_import_lane(import, (uint64_t)process, (uint64_t)number_of(&own, RS_SDDF_THREAD, 0));
        take(&own);
    } else if (meaning->role == RS_SDDF_MARKER) {
        rs_import_marker(import, rs_import_lane(import, 0, 0), own.time, name_of(&own), true);
    } else if (meaning->role != RS_SDDF_LOCATION) {
        rs_import_moment(import, RS_NONE, own.time);
    }
}

static bool parse(rs_import *import, const char *path, rs_error *error)
{
    rs_inflow *inflow = rs_inflow_open(path, import->options->progress, error);
    if (!inflow)
        return false;
    rs_sddf_reader *reader = rs_sddf_reader_create(inflow);
    rs_map meanings = RS_MAP_OF(rs_sddf_meaning);
    bool timed = false;
    bool ours = false;
    for (rs_sddf_packet packet; rs_import_goes_on(import) && (packet = rs_sddf_next(reader)).kind != RS_SDDF_END;) {
        if (packet.kind == RS_SDDF_ATTRIBUTE && strcmp(packet.values[0], "rankscape") == 0) {
            ours = import->states_collectives = true;
            rs_facts_read(&import->definitions->facts, packet.values[1]);
        }
        if (packet.kind == RS_SDDF_ATTRIBUTE)
            continue;
        rs_sddf_meaning *meaning = rs_map_find(&meanings, packet.descriptor->number);
        if (!meaning)
            *(meaning = rs_map_insert(&meanings, packet.descriptor->number)) = rs_sddf_meaning_of(packet.descriptor);
        timed |= meaning->role != RS_SDDF_NOTHING;
        if (packet.kind == RS_SDDF_DATA)
            take_data(import, meaning, packet.values, ours);
    }
    rs_sddf_damage damage = rs_sddf_damage_of(reader);
    import->definitions->problems[RS_PROBLEM_UNREADABLE_RECORDS] += damage.packets;
    if (damage.cut)
        rs_importer_note_cut(import);
    rs_map_release(&meanings);
    rs_sddf_reader_destroy(&reader);
    return rs_importer_end_file(import, &inflow, error) &&
           (timed || damage.cut ||
            rs_fail(error,
                    "%s is SDDF, but none of its records has both a time and a processor, so it is no trace. "
                    "A pipeline's [sddf] node reads it as a table",
                    path));
}

RS_IMPORTED_FORMAT(sddf, "SDDF", recognise, parse);
