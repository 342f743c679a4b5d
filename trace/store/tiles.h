/* The level of detail over ranks and time.
 *
 * A band is 1, 4, 16, ... neighbouring ranks. A tile is the mix of a band during 2^level nanoseconds, and each level of
 * a band is a track of tiles. They are kept only where a tile stands for many states; elsewhere the ranks' own tracks
 * are as quick to read. So a row of a picture costs a few dozen rows a pixel at most, whatever lies under it. */
#pragma once

#include "trace/store/mix.h"

enum {
    RS_BAND_GROWTH = 4,
    /* Bands grow until there are no more than this many. */
    RS_MOST_TOP_BANDS = 512,
    /* A window is never read from fewer tiles than this, so levels above that are not kept. */
    RS_FEWEST_TILES = 128,
};

typedef struct rs_band {
    uint32_t first_rank;
    uint32_t width;  /* the last band of a width may hold fewer ranks */
    uint64_t number; /* in the catalogue, where the narrowest come first */
} rs_band;

uint64_t rs_band_count(uint32_t rank_count);
rs_band rs_band_at(uint32_t rank_count, uint64_t number);

/* The widest band that begins at this rank and holds none from `end` on. */
rs_band rs_band_within(uint32_t rank_count, uint32_t first, uint32_t end);

static inline uint32_t rs_band_end(rs_band band, uint32_t rank_count)
{
    return RS_MIN(band.first_rank + band.width, rank_count);
}

/* Adds the band's ranks during `part` from their own tracks, exactly. */
void rs_mix_add_ranks(rs_mix *mix, rs_index *index, uint32_t first, uint32_t end, rs_window part);

/* Adds the band from tiles no longer than a column, or else up to `stretch` levels longer, where there are such. A tile
 * that a column's edge cuts is shared out by time, so totals stay exact. */
void rs_mix_add_band(rs_mix *mix, rs_index *index, rs_band band, unsigned stretch);
