/* Adds up what locations do in equal columns of time: for a row of a picture, and for the tiles of the index.
 *
 * The cost follows the rows in the window or the columns, whichever is less: pages within one column are not decoded.
 */
#pragma once

#include "trace/store/track.h"

/* Doubles, since many ranks may be added into one. */
typedef struct rs_mix_column {
    double sums[RS_MEASURES];
    double peak;      /* the most waiting that one location caused */
    uint32_t culprit; /* that location, if the peak is above zero */
} rs_mix_column;

/* Hears of each column in which a location causes waiting, in rising order. */
typedef void rs_blame_sink(void *context, size_t column, double caused);

typedef struct rs_mix {
    rs_window window;
    size_t count;
    unsigned omits; /* RS_OMIT_ flags; those measures mean nothing */
    rs_time *edges; /* count + 1 of them */
    double columns_a_nanosecond;
    rs_mix_column *columns;
    struct rs_mix_rates *rates; /* where intervals that pass through whole columns begin and end */
} rs_mix;

void rs_mix_init(rs_mix *mix, rs_window window, size_t count);
void rs_mix_release(rs_mix *mix);
void rs_mix_clear(rs_mix *mix);

/* Adds the track's rows during `part` of the window. Any kind but RS_TRACK_CAUSED will do. */
void rs_mix_add_track(rs_mix *mix, const rs_track *track, rs_window part);

/* Adds the states and waits of the first of these locations, and the messages and collectives of all. */
void rs_mix_add_activity(rs_mix *mix, rs_index *index, rs_rank locations, rs_window part);

/* Adds the waiting that the location causes, and keeps the peaks. `sink` may be null. */
void rs_mix_add_caused(rs_mix *mix, rs_index *index, uint32_t location, rs_window part, rs_blame_sink *sink,
                       void *context);

/* Gives rows in order of time, and then null. Of an instant only the start is read. */
typedef const rs_interval_row *rs_row_supply(void *context);

/* Adds rows as if they were the location's track of that kind, which may be any. */
void rs_mix_add_rows(rs_mix *mix, rs_track_kind kind, uint32_t location, rs_row_supply *next, void *context);

/* Call once after adding, before the columns are read. */
void rs_mix_resolve(rs_mix *mix);

static inline void rs_mix_offer_peak(rs_mix_column *column, uint32_t location, double caused)
{
    if (caused > column->peak) {
        column->peak = caused;
        column->culprit = location;
    }
}
