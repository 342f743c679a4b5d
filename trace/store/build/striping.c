#include "trace/store/build/striping.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

void rs_striping_begin(rs_builder *builder, rs_sharing sharing)
{
    if (!builder->crew)
        return;
    const rs_shares *shares = &builder->shares;
    rs_share whole = {0, shares->firsts[sharing][shares->count]};
    double mean = (double)rs_share_size(&builder->definitions, whole) / (double)RS_CLAMP(whole.end, 1, shares->count);
    rs_stripes stripes = {.round_end = rs_whole_file_pages(builder->file.size)};
    for (unsigned process = 0; process < shares->count; process++) {
        uint64_t size = rs_share_size(&builder->definitions, rs_share_of(shares, sharing, process));
        uint64_t width = size > 0 || process == 0 ? (uint64_t)RS_MAX(llround((double)size / mean), 1) : 0;
        stripes.before += process < builder->crew->number ? width : 0;
        stripes.own += process == builder->crew->number ? width : 0;
        stripes.all += width;
    }
    builder->file.stripes = stripes;
}

/* On one node all share the system's cache, whatever the file system. */
void rs_striping_publish(rs_builder *builder)
{
    if (builder->crew && builder->crew->spans_nodes && !builder->file.failure &&
        fdatasync(builder->file.descriptor) != 0)
        builder->file.failure = errno;
}

void rs_striping_forget(const rs_builder *builder)
{
    if (builder->crew && builder->crew->spans_nodes)
        posix_fadvise(builder->file.descriptor, 0, 0, POSIX_FADV_DONTNEED);
}

void rs_striping_end(rs_builder *builder)
{
    for (unsigned worker = 0; worker < builder->worker_count; worker++)
        rs_extent_release(&builder->workers[worker].extent);
    if (!builder->crew)
        return;
    rs_striping_publish(builder);
    builder->file.stripes = (rs_stripes){0};
    uint64_t *sizes = rs_crew_poll(builder->crew, builder->file.size);
    for (unsigned process = 0; process < builder->crew->count; process++)
        builder->file.size = RS_MAX(builder->file.size, rs_whole_file_pages(sizes[process]));
    free(sizes);
}
