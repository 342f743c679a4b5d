#include "capture/totals.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "capture/file.h"
#include "capture/process.h"

/* So many fill whole pages, of up to 64 KiB. */
enum { PAGE_ENTRIES = 512, MOST_PAGE_BYTES = 1 << 16, SMALL_PAGE_BYTES = 1 << 12 };

/* A name's total under one host. */
typedef struct rs_share {
    struct rs_share *next;
    rs_log_total *total;
} share;

typedef struct rs_totals {
    struct rs_totals *older;
    rs_log_total *entries;
    size_t capacity;
    size_t used;
    uint64_t end; /* in the file */
    share shares[];
} block;

static block *add_block(rs_thread *thread)
{
    size_t capacity =
        PAGE_ENTRIES * (size_t)RS_CLAMP(sysconf(_SC_PAGESIZE), SMALL_PAGE_BYTES, MOST_PAGE_BYTES) / SMALL_PAGE_BYTES;
    block *fresh = rs_thread_allocate(thread, sizeof *fresh + capacity * sizeof(share));
    if (!fresh)
        return NULL;
    int program_errno = errno;
    char path[PATH_MAX + RS_LOG_RECORD_ROOM];
    snprintf(path, sizeof path, "%s/" RS_LOG_TOTALS_NAME, rs_process.folder, rs_process.header.rank,
             thread->caller.number);
    uint64_t offset = thread->totals ? thread->totals->end : 0;
    void *mapping = NULL;
    rs_file_map_more(path, offset, capacity * sizeof(rs_log_total), &mapping);
    errno = program_errno;
    if (!mapping) {
        free(fresh);
        thread->caller.pen.services->give_up(rs_thread_pen(thread));
        return NULL;
    }
    *fresh = (block){thread->totals, mapping, capacity, .end = offset + capacity * sizeof(rs_log_total)};
    return thread->totals = fresh;
}

static rs_log_total *total_of(rs_thread *thread, rs_name *name, const rs_visit_time *visit)
{
    for (share **link = &name->shares; *link; link = &(*link)->next) {
        share *found = *link;
        if (found->total->host != visit->host)
            continue;
        *link = found->next;
        found->next = name->shares;
        name->shares = found;
        return found->total;
    }
    block *last = thread->totals;
    if (!thread->stream.header || ((!last || last->used == last->capacity) && !(last = add_block(thread))))
        return NULL;
    rs_name_describe(thread, name);
    share *fresh = &last->shares[last->used];
    *fresh = (share){name->shares, &last->entries[last->used++]};
    *fresh->total = (rs_log_total){name->key, visit->host, .shortest = UINT64_MAX, .first = visit->entered};
    name->shares = fresh;
    return fresh->total;
}

void rs_totals_add(rs_thread *thread, rs_name *name, rs_visit_time visit)
{
    rs_log_total *total = total_of(thread, name, &visit);
    if (!total)
        return;
    uint64_t now = thread->caller.pen.now;
    uint64_t length = now - visit.entered;
    total->inclusive += visit.recursive ? 0 : length;
    total->exclusive += length - RS_MIN(visit.nested, length);
    total->shortest = RS_MIN(total->shortest, length);
    total->longest = RS_MAX(total->longest, length);
    total->first = RS_MIN(total->first, visit.entered);
    total->last = now;
    total->calls += !visit.goes_on;
    rs_stream_header(&thread->stream)->counted++;
}

void rs_totals_release(rs_thread *thread)
{
    for (block *old = thread->totals, *older; old; old = older) {
        older = old->older;
        munmap(old->entries, old->capacity * sizeof(rs_log_total));
        free(old);
    }
}
