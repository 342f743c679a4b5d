/* Sums by region over runs of a track's pages, so that a profile of any window reads few rows.
 *
 * The states and each lane of a location have a track of digests. A run at level 0 is four pages, and at each level
 * above eight runs of the one below. A run of so many regions that its digest would save little has none. */
#pragma once

#include "trace/store/track.h"

enum { RS_DIGEST_LEVELS = 16 };

static inline uint64_t rs_digest_pages(unsigned level)
{
    return UINT64_C(4) << 3 * level;
}

/* What a digest's rows have in place of a time. It rises in the order in which runs end. */
static inline int64_t rs_digest_key(uint64_t end_page, unsigned level)
{
    return (int64_t)(end_page * RS_DIGEST_LEVELS + level);
}

static inline rs_digest_row rs_digest_of_visit(const rs_visit_row *visit)
{
    rs_time length = visit->interval.length;
    return (rs_digest_row){0, visit->region, 1, visit->folded, length, visit->recursive ? length : 0, length, length};
}

static inline void rs_digest_add(rs_digest_row *sums, const rs_digest_row *more)
{
    sums->shortest = sums->count ? RS_MIN(sums->shortest, more->shortest) : more->shortest;
    sums->longest = RS_MAX(sums->longest, more->longest);
    sums->count += more->count;
    sums->folded += more->folded;
    sums->total += more->total;
    sums->recursive += more->recursive;
}

/* Leaves the cursor, which is on the track's digests, at the first row of that run. False if it has no digest. */
bool rs_digest_open(rs_cursor *digests, const rs_track *track, uint64_t page, unsigned level);

/* Finds the longest run of `track` that begins at this page, lies within the window and has a digest. Returns its
 * pages, or 0, and leaves the cursor, which is on the track's digests, at the first of the rows that share its key. */
uint64_t rs_digest_find(rs_cursor *digests, const rs_track *track, uint64_t page, rs_window window);
