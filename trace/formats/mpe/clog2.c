/* CLOG2, of MPE2: a preamble, and blocks of records whose lengths follow from their types. Ranks are those of
 * communicators, and definitions come last, so it takes two passes. */
#include "trace/formats/formats.h"
#include "trace/formats/mpe/states.h"
#include "trace/mpi/functions.h"

static const char MAGIC[] = "CLOG-02.";
static const char VERSION[] = "CLOG-02.44";

enum { END_OF_LOG, END_OF_BLOCK, STATE, EVENT_NAME, CONSTANT, BARE, LOADED, MESSAGE, COLLECTIVE, COMMUNICATOR };
static const unsigned char body_sizes[] = {0, 0, 112, 104, 40, 8, 40, 24, 16, 48, 48, 8};

enum { PREAMBLE_BYTES = 1024, SMALLEST_BLOCK = 160, COLOUR_BYTES = 24, NAME_BYTES = 32 };
enum { WORLD = 0, LOCAL_SIDE = 101, REMOTE_SIDE = 102, INTERCOMMUNICATOR = 1000, FIRST_SOLO_EVENT = 5000 };

typedef struct record {
    rs_time time;
    int32_t communicator;
    int32_t rank;
    int32_t thread;
    int32_t type;
    rs_wire body;
} record;

typedef struct reader {
    rs_mpe_states states;
    rs_map world_ranks; /* uint32_t by communicator and rank */
    rs_map kinds;       /* int32_t by communicator */
    uint64_t block_size;
    uint64_t requests;
} reader;

static bool recognise(const rs_format_sample *file)
{
    return strncmp((const char *)file->head, MAGIC, strlen(MAGIC)) == 0;
}

/* The text after the title's, or an empty one. */
static rs_wire_name preamble_value(rs_wire file, const char *title)
{
    size_t size = RS_MIN(file.left, PREAMBLE_BYTES);
    const unsigned char *found = memmem(file.at, size, title, strlen(title) + 1);
    rs_wire rest = rs_wire_from(file, found ? (size_t)(found - file.at) + strlen(title) + 1 : file.left);
    return rs_wire_text(&rest, NAME_BYTES);
}

static uint64_t seat_of(int32_t communicator, int32_t rank)
{
    return (uint64_t)(uint32_t)communicator << 32 | (uint32_t)rank;
}

/* RS_NONE for a rank that no record has introduced. */
static uint32_t lane_of(reader *self, int32_t communicator, int32_t rank, int32_t thread)
{
    const uint32_t *world_rank = rs_map_find(&self->world_ranks, seat_of(communicator, rank));
    if (!world_rank && (communicator != WORLD || rank < 0))
        return RS_NONE;
    return rs_import_lane(self->states.import, world_rank ? *world_rank : (uint32_t)rank, (uint32_t)thread);
}

static void define_member(reader *self, rs_wire *body)
{
    int32_t kind = rs_wire_i32(body);
    int32_t communicator = rs_wire_i32(body);
    int32_t rank = rs_wire_i32(body);
    int32_t world_rank = rs_wire_i32(body);
    if (rank < 0 || world_rank < 0)
        return;
    rs_import *import = self->states.import;
    *(uint32_t *)rs_map_insert(&self->world_ranks, seat_of(communicator, rank)) = (uint32_t)world_rank;
    *(int32_t *)rs_map_insert(&self->kinds, (uint32_t)communicator) = kind;
    rs_import_member(import, (uint32_t)communicator, rs_import_lane(import, (uint32_t)world_rank, 0), (uint32_t)rank);
}

static void define(reader *self, record *found)
{
    rs_wire *body = &found->body;
    if (found->type == COMMUNICATOR)
        define_member(self, body);
    if (found->type != STATE && found->type != EVENT_NAME)
        return;
    int32_t number = rs_wire_i32(body);
    int32_t start = rs_wire_i32(body);
    int32_t end = found->type == STATE ? rs_wire_i32(body) : 0;
    rs_wire_take(body, (found->type == STATE ? sizeof(int32_t) : 0) + COLOUR_BYTES);
    rs_wire_name name = rs_wire_text(body, NAME_BYTES);
    if (found->type == STATE)
        rs_mpe_define_state(&self->states, start, end, name.text);
    else if (number >= 0)
        rs_mpe_define_event(&self->states, number, name.text);
}

/* A call's events carry its communicator, which is all that tells of a collective. */
static void take_collective(reader *self, const record *found, uint32_t lane, uint32_t region)
{
    rs_import *import = self->states.import;
    const rs_mpi_function *function = import->functions.items[region];
    const int32_t *kind = rs_map_find(&self->kinds, (uint32_t)found->communicator);
    if (!function || !rs_collective_kind_name(function->collective) || !kind || *kind == LOCAL_SIDE ||
        *kind == REMOTE_SIDE || *kind == INTERCOMMUNICATOR)
        return;
    if (function->collective == RS_COLLECTIVE_ONE_TO_ALL || function->collective == RS_COLLECTIVE_ALL_TO_ONE)
        import->definitions->facts.lacks |= RS_LACKS_ROOTS;
    rs_import_collective(import, lane, found->time, RS_IN_TURN, function->collective,
                         (rs_transfer){RS_NONE, .communicator = (uint32_t)found->communicator,
                                       .request = rs_mpi_returns_at_once(function) ? ++self->requests : 0});
}

static void take_message(reader *self, record *found, uint32_t lane, int32_t event)
{
    rs_import *import = self->states.import;
    int32_t communicator = rs_wire_i32(&found->body);
    int32_t rank = rs_wire_i32(&found->body);
    rs_transfer transfer = {lane_of(self, communicator, rank, 0), rs_wire_i32(&found->body)};
    transfer.bytes = rs_wire_i32(&found->body);
    /* The two sides of an intercommunicator have a number each. */
    transfer.communicator = (uint32_t)RS_MIN(communicator, found->communicator);
    if (transfer.peer != RS_NONE)
        rs_import_transfer(import, lane, found->time, RS_IN_TURN,
                           event == RS_MPE_SEND ? RS_EVENT_SEND : RS_EVENT_RECEIVE, transfer);
    else if (rank >= 0)
        rs_import_count(import, RS_PROBLEM_UNDEFINED_REFERENCES);
}

static void take_event(reader *self, record *found)
{
    if (found->type < BARE || found->type > COLLECTIVE)
        return;
    uint32_t lane = lane_of(self, found->communicator, found->rank, found->thread);
    int32_t event = rs_wire_i32(&found->body);
    if (lane == RS_NONE) {
        rs_import_count(self->states.import, RS_PROBLEM_UNDEFINED_REFERENCES);
    } else if (found->type == MESSAGE) {
        take_message(self, found, lane, event);
    } else {
        uint32_t region = rs_mpe_take_event(&self->states, lane, found->time, event);
        if (region != RS_NONE)
            take_collective(self, found, lane, region);
    }
}

static bool take_record(rs_wire *block, record *found)
{
    found->time = rs_import_seconds(rs_wire_real(block));
    found->communicator = rs_wire_i32(block);
    found->rank = rs_wire_i32(block);
    found->thread = rs_wire_i32(block);
    found->type = rs_wire_i32(block);
    if (found->type < 0 || (size_t)found->type >= RS_COUNT(body_sizes))
        return false;
    found->body = rs_wire_take(block, body_sizes[found->type]);
    return !block->spent;
}

/* Returns whether it reached the end of the log. */
static bool walk(reader *self, rs_wire blocks, void (*visit)(reader *self, record *found))
{
    while (blocks.left > 0 && rs_import_goes_on(self->states.import)) {
        rs_wire block = rs_wire_take(&blocks, self->block_size);
        block.spent = false;
        record found;
        bool whole;
        while ((whole = take_record(&block, &found)) && found.type > END_OF_BLOCK)
            visit(self, &found);
        if (whole && found.type == END_OF_LOG)
            return true;
        if (!whole && blocks.left > 0 && visit == take_event)
            rs_import_count(self->states.import, RS_PROBLEM_UNREADABLE_RECORDS);
    }
    return false;
}

static bool parse_bytes(rs_import *import, rs_wire file, rs_error *error)
{
    rs_wire_name version = rs_wire_text(&(rs_wire){file.at, file.left}, sizeof VERSION);
    if (strcmp(version.text, VERSION) != 0)
        return rs_fail(error, "%s is %s, and only %s is read. Convert it with that MPE's clog2TOslog2", import->path,
                       version.text, VERSION);
    rs_wire_name size_text = preamble_value(file, "block_size=");
    int64_t block_size;
    if (!rs_scan_integer(&(const char *){size_text.text}, &block_size) || block_size < SMALLEST_BLOCK)
        return rs_fail(error, "%s has no block size in its preamble: it is cut short or damaged. Copy it again",
                       import->path);
    file.little = strncmp(preamble_value(file, "is_big_endian=").text, "FALSE", strlen("FALSE")) == 0 &&
                  strncmp(preamble_value(file, "is_finalzed=").text, "TRUE", strlen("TRUE")) != 0;
    reader self = {rs_mpe_states_for(import), RS_MAP_OF(uint32_t), RS_MAP_OF(int32_t), (uint64_t)block_size};
    import->keeps_idle_ranks = import->states_collectives = true;
    import->definitions->facts.lacks |= RS_LACKS_POSTINGS;
    rs_definitions_communicator(import->definitions, (rs_communicator_definition){WORLD, "MPI_COMM_WORLD"});
    rs_wire blocks = rs_wire_from(file, PREAMBLE_BYTES);
    if (!walk(&self, blocks, define)) {
        rs_importer_note_cut(import);
        self.states.guessed_below = FIRST_SOLO_EVENT;
    }
    walk(&self, blocks, take_event);
    rs_mpe_states_release(&self.states);
    rs_map_release(&self.world_ranks);
    rs_map_release(&self.kinds);
    return true;
}

static bool parse(rs_import *import, const char *path, rs_error *error)
{
    return rs_importer_parse_bytes(import, path, parse_bytes, error);
}

RS_IMPORTED_FORMAT(clog2, "CLOG2", recognise, parse);
