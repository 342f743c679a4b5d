/* Paraver, as Extrae writes it: lines of states, events and paired messages. */
#include "trace/formats/formats.h"
#include "trace/formats/paraver/meanings.h"
#include "trace/formats/paraver/objects.h"
#include "trace/mpi/functions.h"

static const char MAGIC[] = "#Paraver";

/* A trace whose records end before this part of the duration in its header is cut. */
static const double WHOLE_SHARE = 0.99;

typedef struct open_call {
    uint64_t type;
    uint32_t region;
} open_call;

typedef struct thread {
    RS_ARRAY(open_call) calls;
    rs_time state_end; /* 0 before its first state */
    bool met;          /* it has entered a collective */
} thread;

typedef struct reader {
    rs_import *import;
    rs_paraver_meanings meanings;
    rs_paraver_objects objects;
    RS_ARRAY(thread) threads; /* by lane */
    rs_time latest;
    uint64_t requests;
    bool begun;
    bool headless;
} reader;

/* What one line of events says of the collective that it enters. */
typedef struct meeting {
    const rs_mpi_function *function;
    int64_t bytes;
    int64_t communicator;
    bool has_communicator;
    bool is_root;
} meeting;

static bool recognise(const rs_format_sample *file)
{
    return strncmp(rs_sample_text(file), MAGIC, strlen(MAGIC)) == 0;
}

static thread *thread_of(reader *self, uint32_t lane)
{
    while (self->threads.count <= lane)
        RS_ARRAY_PUSH(self->threads, (thread){0});
    return &self->threads.items[lane];
}

static bool take_time(reader *self, const char **text, rs_time *time)
{
    if (!rs_paraver_field(text, time) || __builtin_mul_overflow(*time, self->objects.unit, time))
        return false;
    self->latest = RS_MAX(self->latest, *time);
    return true;
}

/* Time with no state is idle. */
static bool take_state(reader *self, uint32_t lane, const char *text)
{
    rs_window time;
    int64_t state;
    if (!take_time(self, &text, &time.from) || !take_time(self, &text, &time.to) || !rs_paraver_field(&text, &state))
        return false;
    uint32_t region = rs_paraver_state_region(&self->meanings, (uint64_t)state);
    thread *own = thread_of(self, lane);
    bool is_main = rs_import_lane_at(self->import, lane)->main;
    if (is_main && own->state_end > 0 && time.from > own->state_end)
        rs_import_backdrop(self->import, lane, (rs_window){own->state_end, time.from},
                           rs_paraver_state_region(&self->meanings, RS_PARAVER_IDLE));
    if (region == RS_NONE || (state == RS_PARAVER_IDLE && !is_main)) {
        rs_import_moment(self->import, RS_NONE, time.from);
        rs_import_moment(self->import, RS_NONE, time.to);
    } else {
        own->state_end = RS_MAX(own->state_end, time.to);
        rs_import_backdrop(self->import, lane, time, region);
    }
    return true;
}

/* Returns whether one of that type was open. */
static bool leave_call(reader *self, uint32_t lane, rs_time time, uint64_t type)
{
    enum { DEEPEST_SEARCH = 256 };
    thread *own = thread_of(self, lane);
    for (size_t place = own->calls.count; place-- > 0 && own->calls.count - place <= DEEPEST_SEARCH;) {
        if (own->calls.items[place].type != type)
            continue;
        rs_import_leave(self->import, lane, time, own->calls.items[place].region);
        memmove(own->calls.items + place, own->calls.items + place + 1,
                (--own->calls.count - place) * sizeof(open_call));
        return true;
    }
    return false;
}

static void take_call(reader *self, uint32_t lane, rs_time time, uint64_t type, uint64_t value, meeting *collective)
{
    rs_import *import = self->import;
    rs_paraver_type known = rs_paraver_type_of(&self->meanings, type);
    bool left = (value == 0 || !known.nests) && leave_call(self, lane, time, type);
    thread *own = thread_of(self, lane);
    if (value == 0 && !left) {
        rs_import_moment(import, lane, time);
        /* Some tracers end a user's event before they first begin it. */
        if (rs_import_lane_at(import, lane)->calls > 0 && type / 100 == RS_PARAVER_COLLECTIVE_CALLS / 100)
            rs_import_count(import, RS_PROBLEM_STRAY_LEAVES);
        /* A cut took its entry. Whoever entered a collective before now is in that same one. */
        if (type == RS_PARAVER_COLLECTIVE_CALLS && !own->met && import->collectives_from == INT64_MIN)
            import->collectives_from = time;
    }
    if (value == 0 || own->calls.count > RS_DEPTH_LIMIT)
        return;
    uint32_t region = rs_paraver_call_region(&self->meanings, type, value);
    RS_ARRAY_PUSH(own->calls, (open_call){type, region});
    rs_import_enter(import, lane, time, region);
    own->met |= type == RS_PARAVER_COLLECTIVE_CALLS;
    collective->function = import->functions.items[region] ? import->functions.items[region] : collective->function;
}

static void take_meeting(reader *self, uint32_t lane, rs_time time, const meeting *found)
{
    if (!found->function || !found->has_communicator || !rs_collective_kind_name(found->function->collective))
        return;
    rs_collective_kind kind = found->function->collective;
    bool rooted = kind == RS_COLLECTIVE_ONE_TO_ALL || kind == RS_COLLECTIVE_ALL_TO_ONE;
    rs_import_collective(self->import, lane, time, RS_IN_TURN, kind,
                         (rs_transfer){!rooted          ? RS_NONE
                                       : found->is_root ? lane
                                                        : RS_OTHER_RANK,
                                       -1, found->bytes,
                                       rs_paraver_communicator(&self->objects, lane, found->communicator),
                                       rs_mpi_returns_at_once(found->function) ? --self->requests : 0});
}

static bool take_events(reader *self, uint32_t lane, const char *text)
{
    rs_time time;
    int64_t type;
    int64_t value;
    if (!take_time(self, &text, &time))
        return false;
    meeting found = {0};
    uint64_t rows = rs_import_lane_at(self->import, lane)->rows;
    while (*text) {
        if (!rs_paraver_field(&text, &type) || !rs_paraver_field(&text, &value))
            return false;
        rs_paraver_type known = rs_paraver_type_of(&self->meanings, (uint64_t)type);
        if (known.role == RS_PARAVER_CALL || known.role == RS_PARAVER_FLUSH)
            take_call(self, lane, time, (uint64_t)type, (uint64_t)value, &found);
        if (known.role == RS_PARAVER_COUNTER)
            rs_import_counter(self->import, lane, time, known.counter, (double)(uint64_t)value, 0);
        found.bytes = known.role == RS_PARAVER_SENT_BYTES ? value : found.bytes;
        found.is_root |= known.role == RS_PARAVER_IS_ROOT && value != 0;
        found.communicator = known.role == RS_PARAVER_COMMUNICATOR ? value : found.communicator;
        found.has_communicator |= known.role == RS_PARAVER_COMMUNICATOR;
    }
    take_meeting(self, lane, time, &found);
    if (rs_import_lane_at(self->import, lane)->rows == rows)
        rs_import_moment(self->import, lane, time);
    return true;
}

/* It leaves at the logical time, and arrives at the physical one. The logical receive is the posting. */
static bool take_message(reader *self, uint32_t lane, const char *text)
{
    rs_window flight;
    rs_time physical;
    rs_time posted;
    int64_t tag;
    rs_transfer transfer = {0};
    if (!take_time(self, &text, &flight.from) || !take_time(self, &text, &physical))
        return false;
    transfer.peer = rs_paraver_take_lane(&self->objects, &text);
    if (transfer.peer == RS_NONE || !take_time(self, &text, &posted) || !take_time(self, &text, &flight.to) ||
        !rs_paraver_field(&text, &transfer.bytes) || !rs_paraver_field(&text, &tag))
        return false;
    transfer.tag = (int32_t)tag;
    transfer.communicator = rs_paraver_communicator(&self->objects, lane, 1);
    rs_import_message(self->import, lane, flight, posted, transfer);
    return true;
}

static bool take_old_collective(reader *self, uint32_t lane, const char *text)
{
    enum { COMMUNICATOR, SENT, RECEIVED, OPERATION, ROOT, FIELDS };
    rs_time time;
    int64_t fields[FIELDS];
    if (!take_time(self, &text, &time))
        return false;
    for (size_t index = 0; index < FIELDS; index++)
        if (!rs_paraver_field(&text, &fields[index]))
            return false;
    rs_collective_kind kind = rs_paraver_operation_kind((uint64_t)fields[OPERATION]);
    uint64_t communicator = rs_paraver_communicator(&self->objects, lane, fields[COMMUNICATOR]);
    bool rooted = kind == RS_COLLECTIVE_ONE_TO_ALL || kind == RS_COLLECTIVE_ALL_TO_ONE;
    if (kind != RS_COLLECTIVE_NONE)
        rs_import_collective(
            self->import, lane, time, RS_AT_OPENING, kind,
            (rs_transfer){rooted ? rs_paraver_member(&self->objects, communicator, fields[ROOT]) : RS_NONE, -1,
                          fields[SENT], communicator});
    return true;
}

static bool take_line(void *context, char *line)
{
    static bool (*const takers[])(reader * self, uint32_t lane, const char *text) = {take_state, take_events,
                                                                                     take_message, take_old_collective};
    reader *self = context;
    if (!self->begun)
        self->headless = !rs_paraver_read_header(&self->objects, line);
    self->begun = true;
    if (self->headless || *line == '#' || *line == 'i')
        return true;
    const char *text = line + 1;
    if (*line == 'c')
        return rs_paraver_read_communicator(&self->objects, text);
    size_t kind = (size_t)(*line - '1');
    uint32_t lane = kind < RS_COUNT(takers) ? rs_paraver_take_lane(&self->objects, &text) : RS_NONE;
    return lane != RS_NONE && takers[kind](self, lane, text);
}

static bool parse(rs_import *import, const char *path, rs_error *error)
{
    reader self = {
        import, {.types = RS_MAP_OF(rs_paraver_type), .regions = RS_MAP_OF(uint32_t)}, .requests = RS_BLOCKING};
    self.objects = (rs_paraver_objects){import, &self.meanings.names, .members = RS_MAP_OF(uint32_t)};
    import->has_origin = import->keeps_idle_ranks = true;
    bool parsed =
        rs_paraver_names_read(&self.meanings.names, import, path, error) &&
        rs_importer_parse_lines(import, path, take_line, &self, error) &&
        (!self.headless || rs_fail(error, "%s has a first line that is no whole Paraver header. Copy it again", path));
    if ((double)self.latest < WHOLE_SHARE * (double)self.objects.duration)
        rs_importer_note_cut(import);
    rs_paraver_find_bystanders(&self.objects);
    for (size_t lane = 0; lane < self.threads.count; lane++)
        RS_ARRAY_RELEASE(self.threads.items[lane].calls);
    RS_ARRAY_RELEASE(self.threads);
    rs_paraver_objects_release(&self.objects);
    rs_paraver_names_release(&self.meanings.names);
    rs_map_release(&self.meanings.types);
    rs_map_release(&self.meanings.regions);
    return parsed;
}

static const char *const companions[] = {".pcf", ".row", NULL};

RS_IMPORTED_FORMAT(paraver, "Paraver", recognise, parse, .companions = companions);
