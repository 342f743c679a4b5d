#include <errno.h>

#include "base/file.h"
#include "trace/store/build/runs.h"

typedef struct rs_run_reader {
    const int64_t *row;
    const int64_t *rows_end;
    const rs_block *next_block;
    const rs_block *blocks_end;
    size_t offset; /* of the next page in `bytes` */
    size_t size;
    int64_t rows[RS_PAGE_ROWS * RS_PAGE_COLUMNS];
    unsigned char bytes[RS_BLOCK_CAPACITY];
} run_reader;

static bool load_page(rs_sorter *sorter, run_reader *reader)
{
    if (reader->offset == reader->size) {
        if (reader->next_block == reader->blocks_end || sorter->failure)
            return false;
        const rs_block *block = reader->next_block++;
        if (!rs_file_read_at(sorter->descriptor, reader->bytes, block->size, block->offset)) {
            sorter->failure = errno;
            return false;
        }
        reader->offset = 0;
        reader->size = block->size;
    }
    size_t columns = sorter->parameters.shape.columns;
    size_t used = 0;
    size_t count = rs_page_decode(reader->bytes + reader->offset, reader->size - reader->offset, reader->rows, columns,
                                  columns, &used);
    if (count == 0)
        sorter->failure = EIO;
    reader->offset += used;
    reader->row = reader->rows;
    reader->rows_end = reader->rows + count * columns;
    return count > 0;
}

/* False when the run has no further row in the merge's range. */
static bool step(const rs_merge *merge, run_reader *reader)
{
    reader->row += merge->sorter->parameters.shape.columns;
    return (reader->row < reader->rows_end || load_page(merge->sorter, reader)) && reader->row[0] < merge->end_key;
}

static run_reader *open_run(const rs_merge *merge, const rs_run *run, int64_t first_key)
{
    size_t low = 0;
    for (size_t high = run->blocks.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (run->blocks.items[middle].last_key < first_key)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == run->blocks.count || run->first_key >= merge->end_key)
        return NULL;
    run_reader *reader = rs_reallocate(NULL, 1, sizeof *reader);
    reader->next_block = run->blocks.items + low;
    reader->blocks_end = run->blocks.items + run->blocks.count;
    reader->offset = 0;
    reader->size = 0;
    bool more = load_page(merge->sorter, reader) && reader->row[0] < merge->end_key;
    while (more && reader->row[0] < first_key)
        more = step(merge, reader);
    if (more)
        return reader;
    free(reader);
    return NULL;
}

static void sift_down(rs_merge *merge, size_t place)
{
    run_reader **heap = merge->heap.items;
    size_t count = merge->heap.count;
    size_t keys = merge->sorter->parameters.shape.keys;
    run_reader *moving = heap[place];
    for (size_t child = 2 * place + 1; child < count; child = 2 * place + 1) {
        if (child + 1 < count && rs_row_precedes(heap[child + 1]->row, heap[child]->row, keys))
            child++;
        if (!rs_row_precedes(heap[child]->row, moving->row, keys))
            break;
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = moving;
}

const void *rs_merge_open(rs_merge *merge, rs_sorter *sorter, int64_t first_key, int64_t end_key)
{
    *merge = (rs_merge){.sorter = sorter, .end_key = end_key};
    for (size_t run = 0; run < sorter->runs.count; run++) {
        run_reader *reader = open_run(merge, &sorter->runs.items[run], first_key);
        if (reader)
            RS_ARRAY_PUSH(merge->heap, reader);
    }
    for (size_t place = merge->heap.count / 2; place-- > 0;)
        sift_down(merge, place);
    merge->row = merge->heap.count ? merge->heap.items[0]->row : NULL;
    return merge->row;
}

const void *rs_merge_next(rs_merge *merge)
{
    run_reader **heap = merge->heap.items;
    if (!step(merge, heap[0])) {
        run_reader *finished = heap[0];
        heap[0] = heap[--merge->heap.count];
        free(finished);
    }
    merge->row = NULL;
    if (merge->heap.count > 0) {
        sift_down(merge, 0);
        merge->row = heap[0]->row;
    }
    return merge->row;
}

void rs_merge_release(rs_merge *merge)
{
    for (size_t place = 0; place < merge->heap.count; place++)
        free(merge->heap.items[place]);
    RS_ARRAY_RELEASE(merge->heap);
    merge->row = NULL;
}
