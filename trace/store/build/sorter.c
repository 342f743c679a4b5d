#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parallel.h"
#include "trace/store/build/runs.h"
#include "trace/store/build/shares.h"

enum {
    /* Short runs sort within the cache, and few runs merge quickly: so they start short, and grow with the input. */
    SHORTEST_RUN = 32 * 1024,
    RUNS_A_DOUBLING = 32,
    /* What is left of a run when it is cut up among all processes. */
    SHORTEST_CUT_RUN = 4 * 1024,
    WRITE_BYTES = 256 * 1024,
};

typedef struct run_writer {
    rs_sorter *sorter;
    rs_run run;
    size_t placed_blocks; /* the later ones are still in `bytes`, and their offsets count from there */
    size_t block_start;
    size_t used;
    size_t row_count;
    int64_t last_key;
    int64_t rows[RS_PAGE_ROWS * RS_PAGE_COLUMNS];
    unsigned char bytes[WRITE_BYTES + RS_BLOCK_CAPACITY];
} run_writer;

rs_sorter *rs_sorter_create(const rs_sorter_parameters *parameters)
{
    rs_sorter *sorter = RS_NEW(rs_sorter, 1);
    sorter->parameters = *parameters;
    sorter->buffers = RS_NEW(rs_run_buffer, parameters->workers);
    pthread_mutex_init(&sorter->runs_lock, NULL);
    sorter->descriptor = rs_file_open_scratch(parameters->folder);
    if (sorter->descriptor < 0)
        sorter->failure = errno;
    return sorter;
}

static void await_helper(rs_sorter *sorter)
{
    if (sorter->has_helper)
        pthread_join(sorter->helper, NULL);
    sorter->has_helper = false;
}

void rs_sorter_destroy(rs_sorter **sorter)
{
    rs_sorter *doomed = *sorter;
    if (!doomed)
        return;
    await_helper(doomed);
    free(doomed->behind.rows);
    for (unsigned worker = 0; worker < doomed->parameters.workers; worker++)
        free(doomed->buffers[worker].rows);
    for (size_t run = 0; run < doomed->runs.count; run++)
        RS_ARRAY_RELEASE(doomed->runs.items[run].blocks);
    RS_ARRAY_RELEASE(doomed->runs);
    if (doomed->descriptor >= 0)
        close(doomed->descriptor);
    pthread_mutex_destroy(&doomed->runs_lock);
    free(doomed->buffers);
    free(doomed);
    *sorter = NULL;
}

static void write_blocks(run_writer *writer)
{
    rs_sorter *sorter = writer->sorter;
    uint64_t offset = atomic_fetch_add(&sorter->file_size, writer->used);
    if (!sorter->failure && !rs_file_write_at(sorter->descriptor, writer->bytes, writer->used, offset))
        sorter->failure = errno;
    for (; writer->placed_blocks < writer->run.blocks.count; writer->placed_blocks++)
        writer->run.blocks.items[writer->placed_blocks].offset += offset;
    writer->used = 0;
    writer->block_start = 0;
}

static void end_page(run_writer *writer, bool last)
{
    size_t columns = writer->sorter->parameters.shape.columns;
    if (writer->row_count > 0) {
        writer->last_key = writer->rows[(writer->row_count - 1) * columns];
        writer->used +=
            rs_page_encode(writer->bytes + writer->used, writer->rows, writer->row_count, columns, RS_PACK_QUICK);
        writer->run.rows += writer->row_count;
        writer->row_count = 0;
    }
    size_t size = writer->used - writer->block_start;
    if (size >= RS_BLOCK_BYTES || (last && size > 0)) {
        RS_ARRAY_PUSH(writer->run.blocks, (rs_block){(int32_t)writer->last_key, (uint32_t)size, writer->block_start});
        writer->block_start = writer->used;
    }
    if (writer->block_start >= WRITE_BYTES || last)
        write_blocks(writer);
}

static run_writer *begin_run(rs_sorter *sorter, const int64_t *first_row)
{
    run_writer *writer = rs_reallocate(NULL, 1, sizeof *writer);
    memset(writer, 0, offsetof(run_writer, rows));
    writer->sorter = sorter;
    writer->run.first_key = first_row[0];
    return writer;
}

static void append(run_writer *writer, const int64_t *row)
{
    size_t columns = writer->sorter->parameters.shape.columns;
    rs_row_copy(writer->rows + writer->row_count * columns, row, columns);
    if (++writer->row_count == RS_PAGE_ROWS)
        end_page(writer, false);
}

static rs_run end_run(run_writer *writer)
{
    end_page(writer, true);
    rs_run run = writer->run;
    free(writer);
    return run;
}

/* Where the rows of the process that has the row at `first` end. */
static size_t end_of_share(const rs_sorter *sorter, const int64_t *rows, const uint64_t *order, size_t first,
                           size_t count)
{
    const rs_sorter_parameters *parameters = &sorter->parameters;
    if (parameters->processes <= 1)
        return count;
    size_t columns = parameters->shape.columns;
    unsigned owner =
        rs_share_owner(parameters->firsts, parameters->processes, rows[rs_order_row(order[first]) * columns]);
    while (first < count) {
        size_t middle = first + (count - first) / 2;
        int64_t key = rows[rs_order_row(order[middle]) * columns];
        if (rs_share_owner(parameters->firsts, parameters->processes, key) == owner)
            first = middle + 1;
        else
            count = middle;
    }
    return first;
}

static void write_run(rs_sorter *sorter, const int64_t *rows, const uint64_t *order, size_t count)
{
    enum { PREFETCH_DISTANCE = 16 };
    size_t columns = sorter->parameters.shape.columns;
    run_writer *writer = begin_run(sorter, rows + rs_order_row(order[0]) * columns);
    for (size_t index = 0; index < count; index++) {
        if (index + PREFETCH_DISTANCE < count) {
            const int64_t *soon = rows + rs_order_row(order[index + PREFETCH_DISTANCE]) * columns;
            __builtin_prefetch(soon);
            __builtin_prefetch(soon + columns - 1);
        }
        append(writer, rows + rs_order_row(order[index]) * columns);
    }
    rs_run run = end_run(writer);
    pthread_mutex_lock(&sorter->runs_lock);
    RS_ARRAY_PUSH(sorter->runs, run);
    pthread_mutex_unlock(&sorter->runs_lock);
}

/* A run holds the keys of one process only, so that it can be shipped whole. */
static void spill(rs_sorter *sorter, rs_run_buffer *buffer)
{
    rs_row_shape shape = sorter->parameters.shape;
    size_t count = buffer->count;
    if (count == 0)
        return;
    uint64_t *order = (uint64_t *)(buffer->rows + buffer->capacity * shape.columns);
    rs_order_rows(buffer->rows, count, shape, order, order + count);
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of_share(sorter, buffer->rows, order, first, count);
        write_run(sorter, buffer->rows, order + first, end - first);
    }
    sorter->row_count += count;
    buffer->count = 0;
}

static void *spill_behind(void *argument)
{
    rs_sorter *sorter = argument;
    spill(sorter, &sorter->behind);
    return NULL;
}

static void hand_over(rs_sorter *sorter, rs_run_buffer *buffer)
{
    await_helper(sorter);
    rs_run_buffer full = *buffer;
    *buffer = sorter->behind;
    sorter->behind = full;
    sorter->has_helper = pthread_create(&sorter->helper, NULL, spill_behind, sorter) == 0;
    if (!sorter->has_helper)
        spill_behind(sorter);
}

static void make_room(rs_sorter *sorter, rs_run_buffer *buffer)
{
    bool behind = sorter->parameters.sorts_behind;
    (behind && buffer->count > 0 ? hand_over : spill)(sorter, buffer);
    /* Two words a row are for sorting. */
    size_t row_bytes = (sorter->parameters.shape.columns + 2) * sizeof(int64_t);
    size_t affordable =
        RS_CLAMP(sorter->parameters.memory / (behind ? 2 : 1) / row_bytes, RS_PAGE_ROWS, RS_ORDER_ROW_LIMIT);
    size_t wanted =
        RS_MAX(buffer->capacity, RS_MAX(SHORTEST_RUN, (size_t)sorter->parameters.processes * SHORTEST_CUT_RUN));
    if (sorter->row_count > wanted * RUNS_A_DOUBLING)
        wanted *= 2;
    wanted = RS_MIN(wanted, affordable);
    if (wanted != buffer->capacity) {
        free(buffer->rows);
        buffer->rows = rs_reallocate(NULL, wanted, row_bytes);
        buffer->capacity = wanted;
    }
}

void rs_sorter_add(rs_sorter *sorter, unsigned worker, const void *row)
{
    rs_run_buffer *buffer = &sorter->buffers[worker];
    size_t columns = sorter->parameters.shape.columns;
    if (buffer->count == buffer->capacity)
        make_room(sorter, buffer);
    rs_row_copy(buffer->rows + buffer->count++ * columns, row, columns);
}

static bool spill_last(void *context, size_t task, unsigned worker, rs_error *error)
{
    rs_sorter *sorter = context;
    rs_run_buffer *buffer = &sorter->buffers[task];
    spill(sorter, buffer);
    free(buffer->rows);
    *buffer = (rs_run_buffer){0};
    return true;
}

/* Merges the oldest runs into one. */
static void combine_runs(rs_sorter *sorter, size_t count)
{
    size_t all = sorter->runs.count;
    sorter->runs.count = count;
    rs_merge merge;
    const int64_t *row = rs_merge_open(&merge, sorter, INT64_MIN, INT64_MAX);
    run_writer *writer = begin_run(sorter, row ? row : &(int64_t){0});
    for (; row; row = rs_merge_next(&merge))
        append(writer, row);
    rs_merge_release(&merge);
    for (size_t run = 0; run < count; run++)
        RS_ARRAY_RELEASE(sorter->runs.items[run].blocks);
    memmove(sorter->runs.items, sorter->runs.items + count, (all - count) * sizeof(rs_run));
    sorter->runs.count = all - count;
    RS_ARRAY_PUSH(sorter->runs, end_run(writer));
}

void rs_sorter_spill_all(rs_sorter *sorter)
{
    unsigned workers = sorter->parameters.workers;
    rs_error never;
    rs_parallel_run(&(rs_parallel){.workers = workers, .tasks = workers, .run = spill_last, .context = sorter}, &never);
    await_helper(sorter);
    free(sorter->behind.rows);
    sorter->behind = (rs_run_buffer){0};
}

void rs_sorter_seal(rs_sorter *sorter)
{
    rs_sorter_spill_all(sorter);
    size_t reader_bytes = RS_BLOCK_CAPACITY + RS_PAGE_BYTES;
    size_t most_runs = RS_MAX(sorter->parameters.memory / reader_bytes, 2);
    while (sorter->runs.count > most_runs && !sorter->failure)
        combine_runs(sorter, RS_MIN(most_runs, sorter->runs.count - most_runs + 1));
}

uint64_t rs_sorter_count(const rs_sorter *sorter)
{
    return sorter->row_count;
}

int rs_sorter_failure(const rs_sorter *sorter)
{
    return sorter->failure;
}
