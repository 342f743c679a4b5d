/* The last second or so of blocks, each with the moment at which it is heard. It has no lock of its own. */
#pragma once

#include "audio/player.h"

typedef struct rs_journal_entry {
    rs_time moment;
    rs_sounded sounded;
    rs_voiced voiced;
    uint64_t legend; /* which call for a legend it answers, from 1; 0 if it plays the trace */
    double legend_s;
} rs_journal_entry;

enum { RS_JOURNAL_ENTRIES = 256 };

/* Start with the zero value. */
typedef struct rs_journal {
    rs_journal_entry entries[RS_JOURNAL_ENTRIES]; /* a ring */
    uint64_t count;                               /* ever written */
    uint64_t unread;                              /* the entry of the next cue to be taken, */
    size_t unread_cue;                            /* and its index there */
} rs_journal;

void rs_journal_write(rs_journal *journal, const rs_journal_entry *entry);

/* The block that is heard then, with the highest levels of the last 50 ms and the newest block's voiced ranks. All
 * else is zero if nothing is heard. */
rs_journal_entry rs_journal_at(const rs_journal *journal, rs_time moment);

bool rs_journal_take_cue(rs_journal *journal, rs_timed_cue *cue);
