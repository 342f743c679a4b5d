#include "capture/skips.h"

#include "capture/settings.h"

/* A full table is written out while recording may yet go on. After its end, further channels are left unmatched. */
enum { SLOTS = 1 << 13, MOST_CHANNELS = SLOTS / 2 };

typedef struct rs_skipped_channel {
    rs_log_skipped operation;
    uint64_t count;
    bool used;
} channel;

struct rs_skips {
    channel slots[SLOTS];
    uint32_t used[MOST_CHANNELS];
    uint32_t count;
    channel *latest; /* the send or collective of the present call */
};

static channel *find(struct rs_skips *skips, const rs_log_skipped *sought)
{
    uint64_t fields[] = {sought->communicator + sought->kind, (uint64_t)sought->peer << 32 | (uint32_t)sought->tag};
    for (uint64_t slot = rs_log_hash(0, fields, sizeof fields);; slot++) {
        channel *found = &skips->slots[slot % SLOTS];
        const rs_log_skipped *held = &found->operation;
        if (!found->used || (held->communicator == sought->communicator && held->kind == sought->kind &&
                             held->peer == sought->peer && held->tag == sought->tag))
            return found;
    }
}

static void add(rs_thread *thread, const rs_log_skipped *operation)
{
    struct rs_skips *skips = thread->skips;
    channel *found = find(skips, operation);
    if (!found->used && skips->count == MOST_CHANNELS) {
        if (thread->caller.pen.final)
            return;
        rs_skips_write(thread);
        found = find(skips, operation);
    }
    if (!found->used)
        skips->used[skips->count++] = (uint32_t)(found - skips->slots);
    *found = (channel){*operation, found->count + 1, true};
    if (operation->kind != RS_SKIP_RECEIVES)
        skips->latest = found;
}

void rs_skips_count(rs_thread *thread, const rs_log_skipped *operation)
{
    rs_pen *pen = rs_thread_pen(thread);
    if (rs_wishes.profile)
        return;
    if (!operation) {
        if (thread->skips && thread->skips->latest && thread->skips->latest->count > 0)
            thread->skips->latest->count--;
    } else if (!pen->muted) {
        RS_PEN_WRITE(pen, rs_log_encode_skipped, pen->now, operation, 1);
    } else if (thread->skips || (thread->skips = rs_thread_allocate(thread, sizeof *thread->skips))) {
        add(thread, operation);
    }
}

void rs_skips_begin_call(rs_thread *thread)
{
    if (thread->skips)
        thread->skips->latest = NULL;
}

channel *rs_skips_swap_call(rs_thread *thread, channel *resumed)
{
    if (!thread->skips)
        return NULL;
    channel *latest = thread->skips->latest;
    thread->skips->latest = resumed;
    return latest;
}

void rs_skips_write(rs_thread *thread)
{
    rs_pen *pen = rs_thread_pen(thread);
    struct rs_skips *skips = thread->skips;
    for (uint32_t index = 0; skips && index < skips->count; index++) {
        channel *counted = &skips->slots[skips->used[index]];
        if (counted->count > 0)
            RS_PEN_WRITE(pen, rs_log_encode_skipped, pen->now, &counted->operation, counted->count);
        *counted = (channel){0};
    }
    if (skips)
        skips->count = 0;
    rs_skips_begin_call(thread);
}

void rs_skips_release(rs_thread *thread)
{
    free(thread->skips);
}
