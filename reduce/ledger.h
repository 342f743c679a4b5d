/* Exact sums under a key of two numbers, such as a rank and a bin: the whole state of a module that only adds up. */
#pragma once

#include "base/map.h"
#include "base/memory.h"

enum { RS_LEDGER_SUMS = 6 };

typedef struct rs_ledger_entry {
    rs_time_sum sums[RS_LEDGER_SUMS];
    uint32_t major;
    uint32_t minor;
} rs_ledger_entry;

typedef struct rs_ledger {
    RS_ARRAY(rs_ledger_entry) entries;
    rs_map places; /* in `entries`, counted from 1 */
    size_t latest; /* the place last asked for, which is the likeliest next */
} rs_ledger;

/* The sums of that key, which begin at zero. Their address holds until the next call. */
rs_time_sum *rs_ledger_sums(rs_ledger *ledger, uint32_t major, uint32_t minor);

void rs_ledger_add(rs_ledger *ledger, uint32_t major, uint32_t minor, const rs_time_sum more[RS_LEDGER_SUMS]);

/* Puts the entries in order of their keys. Nothing may be added afterwards. */
void rs_ledger_sort(rs_ledger *ledger);

/* These fit an rs_module whose state is a ledger. */
void rs_ledger_merge(void *ledger, const void *later);
void rs_ledger_release(void *ledger);
