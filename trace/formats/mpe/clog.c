/* CLOG, of MPICH 1: blocks of big-endian records that state their lengths. It has no header and no magic number. */
#include <math.h>

#include "trace/formats/formats.h"
#include "trace/formats/mpe/states.h"

enum { END_OF_LOG = -2, END_OF_BLOCK = -1, RAW = 1, MESSAGE = 2, COLLECTIVE = 3, EVENT_NAME = 5, STATE = 6, SHIFT = 8 };
enum { WORD_BYTES = 8, HEADER_BYTES = 24, LONGEST_RECORD = 256, SMALL_BLOCK = 1024, LARGE_BLOCK = 65536 };
enum { NAME_BYTES = 16, COLOUR_BYTES = 24, RECORDS_TO_RECOGNISE = 4, GUESSED_EVENTS = 1000 };

typedef struct record {
    double seconds;
    int32_t type;
    int32_t rank;
    rs_wire body;
} record;

typedef enum ending { WHOLE, SPENT, DAMAGED } ending;

static ending take_record(rs_wire *block, record *found)
{
    found->seconds = rs_wire_real(block);
    found->type = rs_wire_i32(block);
    uint64_t size = (uint64_t)rs_wire_u32(block) * WORD_BYTES;
    found->rank = rs_wire_i32(block);
    rs_wire_u32(block);
    if (block->spent)
        return SPENT;
    if (found->type == END_OF_LOG || found->type == END_OF_BLOCK)
        return WHOLE;
    if (found->type < RAW || found->type > SHIFT || size < HEADER_BYTES || size > LONGEST_RECORD || found->rank < 0 ||
        !isfinite(found->seconds))
        return DAMAGED;
    found->body = rs_wire_take(block, size - HEADER_BYTES);
    return block->spent ? SPENT : WHOLE;
}

static bool recognise(const rs_format_sample *file)
{
    rs_wire head = {file->head, file->head_size};
    record found;
    for (int count = 0; count < RECORDS_TO_RECOGNISE; count++) {
        ending end = take_record(&head, &found);
        if (end != WHOLE || found.type < 0)
            return end != DAMAGED && count > 0;
    }
    return true;
}

static size_t block_size_of(rs_wire file)
{
    rs_wire block = rs_wire_take(&file, SMALL_BLOCK);
    record found;
    while (take_record(&block, &found) == WHOLE)
        if (found.type < 0)
            return SMALL_BLOCK;
    return LARGE_BLOCK;
}

static void define(rs_mpe_states *states, record *found)
{
    rs_wire *body = &found->body;
    int32_t number = rs_wire_i32(body);
    int32_t start = rs_wire_i32(body);
    if (found->type == EVENT_NAME)
        rs_mpe_define_event(states, number, rs_wire_text(body, NAME_BYTES).text);
    if (found->type != STATE)
        return;
    int32_t end = rs_wire_i32(body);
    rs_wire_take(body, sizeof(int32_t) + COLOUR_BYTES);
    rs_mpe_define_state(states, start, end, rs_wire_text(body, NAME_BYTES).text);
}

static void take_event(rs_mpe_states *states, record *found)
{
    if (found->type > COLLECTIVE)
        return;
    rs_wire *body = &found->body;
    rs_import *import = states->import;
    uint32_t lane = rs_import_lane(import, (uint64_t)found->rank, 0);
    rs_time time = rs_import_seconds(found->seconds);
    int32_t event = rs_wire_i32(body);
    int32_t data = rs_wire_i32(body);
    if (found->type == RAW) {
        rs_wire_take(body, 2 * sizeof(int32_t));
        rs_mpe_take_raw(states, lane, time, event, data, rs_wire_text(body, NAME_BYTES).text);
        return;
    }
    int32_t peer = rs_wire_i32(body);
    rs_wire_i32(body);
    int32_t bytes = rs_wire_i32(body);
    if (found->type == MESSAGE && peer >= 0 && (event == RS_MPE_SEND || event == RS_MPE_RECEIVE))
        rs_import_transfer(import, lane, time, RS_IN_TURN, event == RS_MPE_SEND ? RS_EVENT_SEND : RS_EVENT_RECEIVE,
                           (rs_transfer){rs_import_lane(import, (uint32_t)peer, 0), data, bytes});
    else
        rs_mpe_take_event(states, lane, time, event);
}

/* Returns whether it reached the end of the log. */
static bool walk(rs_mpe_states *states, rs_wire file, void (*visit)(rs_mpe_states *states, record *found))
{
    size_t block_size = block_size_of(file);
    while (file.left > 0 && rs_import_goes_on(states->import)) {
        rs_wire block = rs_wire_take(&file, block_size);
        block.spent = false;
        record found;
        ending end;
        while ((end = take_record(&block, &found)) == WHOLE && found.type > 0)
            visit(states, &found);
        if (end == WHOLE && found.type == END_OF_LOG)
            return true;
        if (end == DAMAGED && visit == take_event)
            rs_import_count(states->import, RS_PROBLEM_UNREADABLE_RECORDS);
    }
    return false;
}

static bool parse_bytes(rs_import *import, rs_wire file, rs_error *error)
{
    rs_mpe_states states = rs_mpe_states_for(import);
    import->keeps_idle_ranks = true;
    import->definitions->facts.lacks |= RS_LACKS_POSTINGS;
    if (!walk(&states, file, define)) {
        rs_importer_note_cut(import);
        states.start_parity = 1;
        states.guessed_below = GUESSED_EVENTS;
    }
    walk(&states, file, take_event);
    rs_mpe_states_release(&states);
    return true;
}

static bool parse(rs_import *import, const char *path, rs_error *error)
{
    return rs_importer_parse_bytes(import, path, parse_bytes, error);
}

RS_IMPORTED_FORMAT(clog, "CLOG", recognise, parse);
