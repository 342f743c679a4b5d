#include "reduce/hang/locks.h"

void rs_held_locks_note(rs_held_locks *locks, uint32_t rank, const rs_need_row *need)
{
    RS_ARRAY_PUSH(*locks, (rs_held_lock){need->communicator, need->tag, (uint32_t)need->peer, rank});
}

static int compare(const void *left, const void *right)
{
    const rs_held_lock *one = left;
    const rs_held_lock *other = right;
    if (one->window != other->window)
        return RS_COMPARE(one->window, other->window);
    if (one->mode != other->mode)
        return RS_COMPARE(one->mode, other->mode);
    return one->target != other->target ? RS_COMPARE(one->target, other->target)
                                        : RS_COMPARE(one->holder, other->holder);
}

void rs_held_locks_sort(rs_held_locks *locks)
{
    RS_ARRAY_SORT(*locks, compare);
}

static size_t count_before(const rs_held_locks *locks, rs_held_lock lock)
{
    size_t low = 0;
    for (size_t high = locks->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare(&locks->items[middle], &lock) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool has(const rs_held_locks *locks, rs_held_lock lock)
{
    size_t place = count_before(locks, lock);
    return place < locks->count && compare(&locks->items[place], &lock) == 0;
}

/* Adds the holders of locks like `first`, on the targets from its own to `last`. False if they are too many. */
static bool add_holders(rs_holders *holders, const rs_held_locks *locks, rs_held_lock first, uint32_t last)
{
    uint32_t asker = first.holder;
    first.holder = 0;
    size_t end = count_before(locks, (rs_held_lock){first.window, first.mode, last, RS_NONE});
    for (size_t place = count_before(locks, first); place < end; place++) {
        rs_held_lock lock = locks->items[place];
        /* Another of its threads may have given it up. */
        if (lock.holder == asker || has(locks, (rs_held_lock){lock.window, RS_LOCK_RELEASED, lock.target, lock.holder}))
            continue;
        if (holders->count == RS_MOST_HOLDERS)
            return false;
        holders->ranks[holders->count++] = lock.holder;
    }
    return true;
}

rs_holders rs_held_locks_against(const rs_held_locks *locks, uint32_t rank, const rs_need_row *asked)
{
    uint32_t target = (uint32_t)asked->peer;
    rs_held_lock exclusive = {asked->communicator, RS_LOCK_EXCLUSIVE, target, rank};
    /* An MPI may put off taking a lock until the first flush, or even the unlock. */
    bool wants_it_alone = asked->tag == RS_LOCK_EXCLUSIVE || has(locks, exclusive);
    exclusive.target = target == RS_NONE ? 0 : target;
    rs_holders holders = {0};
    bool named = add_holders(&holders, locks, exclusive, target);
    const uint32_t shared[] = {target, RS_NONE};
    for (size_t index = 0; index < RS_COUNT(shared) && wants_it_alone && named; index++)
        named = add_holders(&holders, locks, (rs_held_lock){asked->communicator, RS_LOCK_SHARED, shared[index], rank},
                            shared[index]);
    return named ? holders : (rs_holders){0};
}
