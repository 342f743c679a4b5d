#include "trace/store/clocks/reel.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"

enum { BUFFER_BYTES = 256 * 1024 };

rs_reel rs_reel_open(rs_builder *builder, size_t item_size)
{
    rs_reel reel = {&builder->file, rs_file_open_scratch(builder->folder), item_size};
    if (reel.descriptor < 0)
        reel.file->failure = errno;
    reel.buffer = rs_reallocate(NULL, BUFFER_BYTES, 1);
    return reel;
}

static void flush(rs_reel *reel)
{
    if (!reel->file->failure && !rs_file_write(reel->descriptor, reel->buffer, reel->buffered))
        reel->file->failure = errno;
    reel->buffered = 0;
}

void rs_reel_add(rs_reel *reel, const void *item)
{
    if (reel->buffered + reel->item_size > BUFFER_BYTES)
        flush(reel);
    memcpy(reel->buffer + reel->buffered, item, reel->item_size);
    reel->buffered += reel->item_size;
    reel->count++;
}

void *rs_reel_map(rs_reel *reel)
{
    flush(reel);
    free(reel->buffer);
    reel->buffer = NULL;
    if (reel->count > 0 && !reel->file->failure) {
        void *items =
            mmap(NULL, reel->count * reel->item_size, PROT_READ | PROT_WRITE, MAP_SHARED, reel->descriptor, 0);
        if (items == MAP_FAILED) /* NOLINT(performance-no-int-to-ptr) */
            reel->file->failure = errno;
        else
            reel->items = items;
    }
    if (!reel->items)
        reel->count = 0;
    return reel->items;
}

void rs_reel_release(rs_reel *reel)
{
    if (reel->items)
        munmap(reel->items, reel->count * reel->item_size);
    if (reel->item_size > 0 && reel->descriptor >= 0)
        close(reel->descriptor);
    free(reel->buffer);
    *reel = (rs_reel){0};
}
