#include "reduce/remote/rounding.h"

#include <float.h>
#include <string.h>

#include "reduce/remote/frames.h"
#include "reduce/remote/payloads.h"

enum { MOST_BITS = 7, FEWEST_BITS = 3, EXACT = MOST_BITS + 1, EXACT_STEP_CELLS = 16384 };

/* The size is judged by bands of rows, since a row often repeats the one above it. */
enum { SAMPLED_ROWS = 4, SAMPLING_PERIOD = 32 };

static float round_figure(float figure, unsigned bits)
{
    uint32_t word;
    memcpy(&word, &figure, sizeof word);
    uint32_t unit = 1U << (FLT_MANT_DIG - bits);
    word = fabsf(figure) < FLT_MAX / 2 ? (word + unit / 2) & ~(unit - 1) : word;
    memcpy(&figure, &word, sizeof word);
    return figure;
}

static float round_share(float share, unsigned bits)
{
    float steps = (float)(1U << bits);
    return (float)(int)(share * steps + 0.5F) / steps;
}

/* It is the running sums that are rounded, so that shares which filled the cell still do. What a filter keeps stays
 * visible, however little it is. */
static void round_cell(rs_cell *cell, unsigned bits)
{
    float *shares[] = {&cell->computing, &cell->mpi, &cell->waiting, &cell->unrecorded, &cell->muted};
    float least = 1 / (float)(1U << bits);
    float kept = rs_cell_kept(cell);
    float widening = kept > 0 && kept < least ? least / kept : 1;
    float sum = 0;
    float rounded = 0;
    for (size_t index = 0; index < RS_COUNT(shares); index++) {
        sum += *shares[index] * (shares[index] == &cell->muted ? 1 : widening);
        *shares[index] = round_share(sum < 1 ? sum : 1, bits) - rounded;
        rounded += *shares[index];
    }
    cell->tone = round_share(cell->tone, bits);
    cell->caused = round_figure(cell->caused, bits);
    cell->caused_peak = round_figure(cell->caused_peak, bits);
    cell->messages = round_figure(cell->messages, bits);
    cell->collectives = round_figure(cell->collectives, bits);
}

static void round_grid(rs_answer *answer, unsigned bits)
{
    size_t count = (size_t)answer->query.rows * answer->query.columns;
    for (size_t index = 0; answer->cells && index < count; index++)
        round_cell(&answer->cells[index], bits);
    for (size_t index = 0; answer->highlights && index < count; index++)
        round_cell(&answer->highlights[index], bits);
    for (size_t index = 0; answer->values && index < count; index++)
        answer->values[index] = round_figure(answer->values[index], bits);
    for (size_t index = 0; index < answer->dyed.count; index++) {
        rs_dyed *dyed = &answer->dyed.items[index];
        *dyed = (rs_dyed){round_share(dyed->computing, bits), round_share(dyed->mpi, bits)};
    }
}

static bool is_sampled(size_t row)
{
    return row % SAMPLING_PERIOD < SAMPLED_ROWS;
}

/* Of `layers` grids, one after another. */
static void *sample_rows(const void *items, size_t item_size, size_t layers, const rs_query *query)
{
    if (!items)
        return NULL;
    size_t row_size = item_size * query->columns;
    unsigned char *sample = rs_reallocate(NULL, layers * query->rows, row_size);
    for (size_t row = 0, taken = 0; row < layers * query->rows; row++)
        if (is_sampled(row % query->rows))
            memcpy(sample + taken++ * row_size, (const unsigned char *)items + row * row_size, row_size);
    return sample;
}

static rs_answer *sample_of(const rs_answer *answer)
{
    const rs_query *query = &answer->query;
    size_t dyes = answer->dyed.count / ((size_t)query->rows * query->columns);
    rs_answer *sample = RS_NEW(rs_answer, 1);
    sample->query = *query;
    sample->query.rows = 0;
    for (size_t row = 0; row < query->rows; row++)
        sample->query.rows += is_sampled(row);
    sample->cells = sample_rows(answer->cells, sizeof(rs_cell), 1, query);
    sample->highlights = sample_rows(answer->highlights, sizeof(rs_cell), 1, query);
    sample->values = sample_rows(answer->values, sizeof(float), 1, query);
    sample->dyed.items = sample_rows(answer->dyed.items, sizeof(rs_dyed), dyes, query);
    sample->dyed.count = dyes * sample->query.rows * query->columns;
    return sample;
}

static bool fits(const rs_answer *answer, unsigned bits, const rs_summary *trace)
{
    rs_answer *sample = sample_of(answer);
    if (bits != EXACT)
        round_grid(sample, bits);
    rs_codec writer = {.trace = trace};
    rs_code_answer(&writer, sample);
    rs_bytes sent = {0};
    bool small = rs_frame_put(&sent, RS_FRAME_ANSWER, 0, &writer, RS_LARGEST_REPLY) &&
                 sent.count * answer->query.rows <= (size_t)RS_GLANCE_BYTES * sample->query.rows;
    RS_ARRAY_RELEASE(sent);
    rs_answer_destroy(&sample);
    return small;
}

static rs_time round_length(rs_time length)
{
    unsigned dropped = length > 0 ? RS_MAX(rs_bit_width((uint64_t)length), MOST_BITS) - MOST_BITS : 0;
    return length >> dropped << dropped;
}

static void round_steps(rs_step_grid *steps, size_t rows)
{
    size_t count = steps->cells ? rows * steps->columns : 0;
    for (size_t index = 0; count > EXACT_STEP_CELLS && index < 2 * count; index++) {
        rs_step_mark *mark = index % 2 ? &steps->cells[index / 2].adding : &steps->cells[index / 2].latest;
        mark->lateness = round_length(mark->lateness);
        mark->added = round_length(mark->added);
    }
}

void rs_answer_round(rs_answer *answer, const rs_summary *trace)
{
    if (!answer->query.exact)
        round_steps(&answer->steps, answer->query.rows);
    if (answer->query.exact || !(answer->cells || answer->values))
        return;
    unsigned bits = EXACT;
    while (bits > FEWEST_BITS && !fits(answer, bits, trace))
        bits--;
    if (bits != EXACT)
        round_grid(answer, bits);
}
