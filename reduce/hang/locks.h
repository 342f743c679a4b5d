/* The locks on windows that ranks hold as an unfinished run ends. */
#pragma once

#include "base/memory.h"
#include "trace/store/rows.h"

enum { RS_MOST_HOLDERS = 32 };

typedef struct rs_held_lock {
    int64_t window;
    int64_t mode;    /* an rs_lock_mode */
    uint32_t target; /* RS_NONE for all */
    uint32_t holder;
} rs_held_lock;

typedef RS_ARRAY(rs_held_lock) rs_held_locks;

typedef struct rs_holders {
    size_t count; /* 0 if none is known, or if there are too many to name */
    uint32_t ranks[RS_MOST_HOLDERS];
} rs_holders;

/* Takes every need of the kind RS_NEED_LOCK. Then the list is sorted, and can be asked. */
void rs_held_locks_note(rs_held_locks *locks, uint32_t rank, const rs_need_row *need);
void rs_held_locks_sort(rs_held_locks *locks);

/* The other ranks whose locks stand in the way of what the rank's lock, unlock or flush asks for. */
rs_holders rs_held_locks_against(const rs_held_locks *locks, uint32_t rank, const rs_need_row *asked);
