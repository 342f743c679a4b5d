/* The input is a row of frames, of both ends. A request is answered from a real trace, and its answer must survive the
 * way back. An ANSWER is read as that of the request before it: as it is, and as changes to the true one. */
#include <assert.h>

#include "reduce/remote/frames.h"
#include "reduce/remote/payloads.h"
#include "reduce/remote/rounding.h"
#include "tests/fuzz/exercise.h"

enum { LARGEST_FRAME = RS_MIB, MOST_CELLS = 4096, MOST_FRAMES = 16, CHANGE_BYTES = 3 };

typedef struct talk {
    rs_source *source;
    const rs_summary *trace;
    rs_rank_set ranks;
    rs_asking asking;
    bool opening;   /* was the last request */
    rs_bytes truth; /* its answer */
} talk;

static rs_bytes copy_of(rs_bytes bytes)
{
    rs_bytes copy = {0};
    for (size_t index = 0; index < bytes.count; index++)
        RS_ARRAY_PUSH(copy, bytes.items[index]);
    return copy;
}

/* Takes over the bytes. */
static bool read_answer(const talk *self, rs_bytes bytes)
{
    rs_codec reader = rs_codec_reader(bytes, self->trace);
    rs_catalogue catalogue = {0};
    rs_answer *answer = RS_NEW(rs_answer, 1);
    answer->query = self->asking.query;
    if (self->opening)
        rs_code_catalogue(&reader, &catalogue);
    else
        rs_code_answer(&reader, answer);
    bool whole = rs_codec_release(&reader);
    for (uint32_t rank = 0; whole && rank < catalogue.ranks.count; rank++)
        fuzz_touch(catalogue.locations.items[catalogue.ranks.items[rank].first_location].node);
    rs_answer_destroy(&answer);
    rs_catalogue_release(&catalogue);
    return whole;
}

static void keep_truth(talk *self, rs_codec *writer)
{
    RS_ARRAY_RELEASE(self->truth);
    self->truth = writer->bytes;
    bool survives = read_answer(self, copy_of(self->truth));
    assert(survives);
}

static void open_trace(talk *self, rs_codec *reader)
{
    rs_code_opening(reader, &(rs_opening){0});
    rs_catalogue catalogue = rs_source_catalogue(self->source);
    rs_codec writer = {0};
    rs_code_catalogue(&writer, &catalogue);
    rs_catalogue_release(&catalogue);
    self->opening = true;
    keep_truth(self, &writer);
}

static void ask(talk *self, rs_codec *reader)
{
    rs_asking asking = {0};
    rs_code_asking(reader, &asking);
    rs_query *query = &asking.query;
    query->ranks = asking.has_ranks ? &self->ranks : NULL;
    bool small = (uint64_t)RS_MAX(query->rows, 1) * RS_MAX(query->columns, 1) <= MOST_CELLS;
    rs_answer *answer = !reader->failed && small ? rs_source_ask(self->source, query, NULL, &(rs_error){0}) : NULL;
    if (!answer) {
        rs_arena_release(&asking.texts);
        return;
    }
    rs_arena_release(&self->asking.texts);
    self->asking = asking;
    self->opening = false;
    if (asking.may_round)
        rs_answer_round(answer, self->trace);
    rs_codec writer = {.trace = self->trace};
    rs_code_answer(&writer, answer);
    rs_answer_destroy(&answer);
    keep_truth(self, &writer);
}

static void read_answers(const talk *self, const rs_codec *reader)
{
    read_answer(self, copy_of(reader->bytes));
    rs_bytes changed = copy_of(self->truth);
    for (size_t index = 0; changed.count > 0 && index + CHANGE_BYTES <= reader->bytes.count; index += CHANGE_BYTES) {
        const unsigned char *change = reader->bytes.items + index;
        changed.items[(size_t)(change[0] | change[1] << 8) % changed.count] = change[2];
    }
    read_answer(self, changed);
}

static void take_ranks(talk *self, rs_codec *reader)
{
    rs_rank_set_release(&self->ranks);
    rs_code_ranks(reader, &self->ranks);
    if (reader->failed)
        rs_rank_set_release(&self->ranks);
}

static void heed(talk *self, rs_frame *frame)
{
    rs_codec reader = rs_frame_read(frame, self->trace);
    rs_table rows = {0};
    if (frame->kind == RS_FRAME_OPEN)
        open_trace(self, &reader);
    else if (frame->kind == RS_FRAME_ASK)
        ask(self, &reader);
    else if (frame->kind == RS_FRAME_RANKS)
        take_ranks(self, &reader);
    else if (frame->kind == RS_FRAME_ANSWER && self->truth.count > 0)
        read_answers(self, &reader);
    else if (frame->kind == RS_FRAME_FAILURE)
        rs_code_error(&reader, &(rs_error){0});
    else if (frame->kind == RS_FRAME_PROGRESS)
        rs_code_headway(&reader, &(rs_headway){0});
    else if (frame->kind == RS_FRAME_ROWS)
        rs_code_table(&reader, &rows, &self->asking.query);
    rs_table_release(&rows);
    rs_codec_release(&reader);
}

void fuzz_protocol(fuzz_input input, const void *subject)
{
    talk self = {fuzz_sound_source()};
    self.trace = rs_source_summary(self.source);
    self.ranks = rs_rank_set_all(self.trace->rank_count);
    rs_bytes bytes = copy_of((rs_bytes){(unsigned char *)input.bytes, input.size});
    rs_frame frame;
    for (size_t count = 0; count < MOST_FRAMES && rs_frame_take(&bytes, LARGEST_FRAME, &frame) == RS_FRAME_WHOLE;
         count++)
        heed(&self, &frame);
    RS_ARRAY_RELEASE(bytes);
    RS_ARRAY_RELEASE(self.truth);
    rs_rank_set_release(&self.ranks);
    rs_arena_release(&self.asking.texts);
}
