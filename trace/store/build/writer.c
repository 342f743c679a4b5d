#include "trace/store/build/writer.h"

#include <assert.h>
#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "trace/store/page.h"

/* Extents grow with the file, so that their unused ends stay a small part of it. */
enum { SMALLEST_EXTENT = 16 * 1024, LARGEST_EXTENT = 1024 * 1024, FILE_BYTES_AN_EXTENT_BYTE = 64, ALIGNMENT = 8 };

static size_t aligned(size_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static void flush(rs_extent *extent)
{
    rs_index_file *file = extent->file;
    if (extent->used > 0 && !file->failure &&
        !rs_file_write_at(file->descriptor, extent->bytes, extent->used, extent->offset))
        file->failure = errno;
    extent->used = 0;
}

/* Takes up to extent->capacity, and at least `size`, from the process's stripe or its next. */
static void claim_in_stripe(rs_extent *extent, size_t size)
{
    rs_index_file *file = extent->file;
    rs_stripes *stripes = &file->stripes;
    assert(stripes->own > 0);
    pthread_mutex_lock(&file->stripes_lock);
    while (stripes->end - stripes->next < size) {
        uint64_t unit = rs_whole_file_pages(stripes->round_end / stripes->all / FILE_BYTES_AN_EXTENT_BYTE + 1);
        stripes->next = stripes->round_end + stripes->before * unit;
        stripes->end = stripes->next + stripes->own * unit;
        stripes->round_end += stripes->all * unit;
    }
    extent->offset = stripes->next;
    extent->capacity = RS_MIN(extent->capacity, stripes->end - stripes->next);
    stripes->next += extent->capacity;
    file->size = stripes->next;
    pthread_mutex_unlock(&file->stripes_lock);
}

static void reserve(rs_extent *extent, size_t size)
{
    if (extent->capacity - extent->used >= size)
        return;
    flush(extent);
    size_t fitting = extent->file->size / FILE_BYTES_AN_EXTENT_BYTE;
    fitting = RS_CLAMP(fitting, SMALLEST_EXTENT, LARGEST_EXTENT);
    extent->capacity = aligned(RS_MAX(fitting, size));
    if (extent->file->stripes.all > 0)
        claim_in_stripe(extent, size);
    else
        extent->offset = atomic_fetch_add(&extent->file->size, extent->capacity);
    extent->bytes = rs_reallocate(extent->bytes, extent->capacity, 1);
}

static uint64_t append(rs_extent *extent, const void *bytes, size_t size)
{
    reserve(extent, size);
    if (size > 0)
        memcpy(extent->bytes + extent->used, bytes, size);
    extent->used += size;
    return extent->offset + extent->used - size;
}

/* Returns where in the file the bytes will be, aligned for any record. */
static uint64_t append_aligned(rs_extent *extent, const void *bytes, size_t size)
{
    append(extent, (const unsigned char[ALIGNMENT]){0}, aligned(extent->used) - extent->used);
    return append(extent, bytes, size);
}

void rs_extent_release(rs_extent *extent)
{
    if (extent->file)
        flush(extent);
    free(extent->bytes);
    *extent = (rs_extent){.file = extent->file};
}

static void end_directory_part(rs_track_writer *writer)
{
    size_t size = writer->entries.count * sizeof(rs_directory_entry);
    RS_ARRAY_PUSH(writer->parts, append_aligned(writer->extent, writer->entries.items, size));
    writer->entries.count = 0;
}

static void end_page(rs_track_writer *writer)
{
    size_t columns = rs_track_columns(writer->kind);
    size_t count = writer->values.count / columns;
    unsigned char page[RS_PAGE_BYTES];
    rs_directory_entry entry = {.first = writer->values.items[0]};
    entry.size = (uint32_t)rs_page_encode(page, writer->values.items, count, columns, RS_PACK_TIGHT);
    entry.offset = append(writer->extent, page, entry.size);
    memcpy(entry.sums, writer->sums, sizeof entry.sums);
    entry.check = rs_directory_check(&entry, (writer->row_count - 1) / RS_PAGE_ROWS, page);
    RS_ARRAY_PUSH(writer->entries, entry);
    if (writer->entries.count == RS_DIRECTORY_PART)
        end_directory_part(writer);

    for (size_t row = 0; rs_track_holds_intervals(writer->kind) && row < count; row++) {
        const rs_interval_row *interval = (const rs_interval_row *)(writer->values.items + row * columns);
        writer->sums[rs_weight_bucket(interval->weight)] += (uint64_t)interval->length;
        writer->sums[RS_SUM_AMOUNT] += (uint64_t)interval->length * rs_weight_amount(interval->weight);
    }
    writer->values.count = 0;
}

void rs_track_writer_add(rs_track_writer *writer, const void *row)
{
    size_t columns = rs_track_columns(writer->kind);
    RS_ARRAY_RESERVE(writer->values, writer->values.count + columns);
    rs_row_copy(writer->values.items + writer->values.count, row, columns);
    writer->values.count += columns;
    if (++writer->row_count % RS_PAGE_ROWS == 0)
        end_page(writer);
}

rs_track_record rs_track_writer_finish(rs_track_writer *writer)
{
    if (writer->values.count > 0)
        end_page(writer);
    if (writer->entries.count > 0)
        end_directory_part(writer);
    rs_track_record record = {.rows = writer->row_count};
    if (writer->parts.count == 1)
        record.directory = writer->parts.items[0];
    else if (writer->parts.count > 1)
        record.directory = append_aligned(writer->extent, writer->parts.items, writer->parts.count * sizeof(uint64_t));
    writer->row_count = 0;
    writer->parts.count = 0;
    memset(writer->sums, 0, sizeof writer->sums);
    return record;
}

void rs_track_writer_release(rs_track_writer *writer)
{
    RS_ARRAY_RELEASE(writer->values);
    RS_ARRAY_RELEASE(writer->entries);
    RS_ARRAY_RELEASE(writer->parts);
}
