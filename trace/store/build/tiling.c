/* Writes the tiles of each band. Time is halved until a piece is small and evenly busy. Each piece then gets tiles as
 * short as its states justify, and every level above them. */

#include "trace/store/build/builder.h"
#include "trace/store/tiles.h"

enum {
    STATES_A_TILE = 12,
    /* A band with fewer states than this is read whole in no time. */
    FEWEST_STATES = 1024 * STATES_A_TILE,
    /* The limits on a piece grow with the band, since each of its ranks costs a page of each track. */
    LARGEST_PIECE = 128 * 1024,
    LARGEST_PIECE_A_RANK = 1024,
    SMALLEST_PIECE_A_RANK = 256,
    /* A piece is uneven if one of these parts has more than two parts' share. */
    PARTS = 8,
    LEVELS = 63,
};

typedef struct tiler {
    rs_index *index;
    uint32_t first_rank;
    uint32_t end_rank;
    unsigned level_limit; /* levels from this one on are not kept */
    rs_track_writer levels[LEVELS];
} tiler;

/* The tiles of one piece as a heap: the whole piece at 1, and the halves of n at 2n and 2n + 1. */
typedef struct pyramid {
    rs_mix_column *nodes; /* those above the mix's columns */
    size_t leaves;
    uint32_t location;
    /* The present location's latest node at each height, with what it has caused there so far. */
    size_t open_nodes[LEVELS];
    double open_caused[LEVELS];
} pyramid;

static uint64_t states_before(const tiler *self, rs_time time)
{
    uint64_t count = 0;
    for (uint32_t rank = self->first_rank; rank < self->end_rank; rank++) {
        rs_track states = rs_track_of(self->index, self->index->ranks[rank].first_location, RS_TRACK_STATES);
        count += time == INT64_MAX ? states.rows : rs_track_count_before(&states, time);
    }
    return count;
}

static uint32_t first_location(const tiler *self)
{
    return self->index->ranks[self->first_rank].first_location;
}

static uint32_t end_location(const tiler *self)
{
    rs_rank last = self->index->ranks[self->end_rank - 1];
    return last.first_location + last.location_count;
}

static void write_tile(tiler *self, unsigned level, rs_time start, const rs_mix_column *mix)
{
    if (level >= self->level_limit || start > rs_index_summary(self->index)->duration)
        return;
    rs_tile_row tile = {.start = start + self->index->header->origin, .peak = (int64_t)mix->peak};
    tile.culprit = mix->peak > 0 ? mix->culprit : first_location(self);
    for (size_t measure = 0; measure < RS_MEASURES; measure++)
        tile.sums[measure] = (int64_t)mix->sums[measure];
    rs_track_writer_add(&self->levels[level], &tile);
}

static void add_halves(rs_mix_column *whole, const rs_mix_column *one, const rs_mix_column *other)
{
    for (size_t measure = 0; measure < RS_MEASURES; measure++)
        whole->sums[measure] = one->sums[measure] + other->sums[measure];
}

/* A peak is no sum of the peaks below it, so each location's waiting is carried up by itself. Node 0 ends a location.
 */
static void carry(pyramid *tiles, size_t height, size_t node, double caused)
{
    if (tiles->leaves >> height <= 1)
        return;
    size_t closed = tiles->open_nodes[height];
    if (closed != node && closed != 0) {
        rs_mix_offer_peak(&tiles->nodes[closed], tiles->location, tiles->open_caused[height]);
        carry(tiles, height + 1, closed / 2, tiles->open_caused[height]);
        tiles->open_caused[height] = 0;
    }
    tiles->open_nodes[height] = node;
    tiles->open_caused[height] += caused;
}

static void carry_leaf(void *context, size_t column, double caused)
{
    pyramid *tiles = context;
    carry(tiles, 0, (tiles->leaves + column) / 2, caused);
}

static rs_mix_column tile_piece(tiler *self, unsigned level, rs_time start, uint64_t states)
{
    unsigned height = 0;
    while (height < level && (level - height >= self->level_limit || (uint64_t)STATES_A_TILE << (height + 1) <= states))
        height++;
    pyramid tiles = {.leaves = (size_t)1 << height};
    tiles.nodes = RS_NEW(rs_mix_column, tiles.leaves);
    rs_mix mix;
    rs_mix_init(&mix, (rs_window){start, start + (INT64_C(1) << level)}, tiles.leaves);
    for (uint32_t rank = self->first_rank; rank < self->end_rank; rank++)
        rs_mix_add_activity(&mix, self->index, self->index->ranks[rank], mix.window);
    for (tiles.location = first_location(self); tiles.location < end_location(self); tiles.location++) {
        rs_mix_add_caused(&mix, self->index, tiles.location, mix.window, carry_leaf, &tiles);
        for (size_t above = 0; above < height; above++)
            carry(&tiles, above, 0, 0);
    }
    rs_mix_resolve(&mix);

    const rs_mix_column *row = mix.columns;
    for (size_t count = tiles.leaves, row_level = level - height;; count /= 2, row_level++) {
        for (size_t tile = 0; tile < count; tile++)
            write_tile(self, (unsigned)row_level, start + (rs_time)(tile << row_level), &row[tile]);
        if (count == 1)
            break;
        for (size_t tile = 0; tile < count / 2; tile++)
            add_halves(&tiles.nodes[count / 2 + tile], &row[2 * tile], &row[2 * tile + 1]);
        row = tiles.nodes + count / 2;
    }
    rs_mix_column whole = row[0];
    rs_mix_release(&mix);
    free(tiles.nodes);
    return whole;
}

static bool needs_halving(const tiler *self, unsigned level, rs_time start, uint64_t before, uint64_t states)
{
    uint64_t ranks = self->end_rank - self->first_rank;
    if (level == 0 || states <= RS_MAX(FEWEST_STATES, ranks * SMALLEST_PIECE_A_RANK))
        return false;
    if (states > RS_MAX(LARGEST_PIECE, ranks * LARGEST_PIECE_A_RANK))
        return true;
    rs_window piece = {start, start + (INT64_C(1) << level)};
    for (uint64_t part = 1; part <= PARTS; part++) {
        uint64_t through = states_before(self, rs_window_edge(piece, part, PARTS));
        if ((through - before) * PARTS > 2 * states)
            return true;
        before = through;
    }
    return false;
}

/* `before` and `through` count the states that begin before the piece's start, and before its end. */
static rs_mix_column tile_time(tiler *self, unsigned level, rs_time start, uint64_t before, uint64_t through)
{
    if (start > rs_index_summary(self->index)->duration)
        return (rs_mix_column){0};
    if (!needs_halving(self, level, start, before, through - before))
        return tile_piece(self, level, start, through - before);
    rs_time half = INT64_C(1) << (level - 1);
    uint64_t middle = states_before(self, start + half);
    rs_mix_column early = tile_time(self, level - 1, start, before, middle);
    rs_mix_column late = tile_time(self, level - 1, start + half, middle, through);
    rs_mix_column whole = {0};
    add_halves(&whole, &early, &late);
    for (uint32_t location = first_location(self); level < self->level_limit && location < end_location(self);
         location++) {
        rs_track caused = rs_track_of(self->index, location, RS_TRACK_CAUSED);
        uint64_t sums[RS_SUMS];
        rs_track_total(&caused, (rs_window){start, start + 2 * half}, sums);
        rs_mix_offer_peak(&whole, location, (double)sums[RS_SUM_AMOUNT]);
    }
    write_tile(self, level, start, &whole);
    return whole;
}

static void keep_levels(tiler *self, rs_band_tiles *kept)
{
    while (kept->lowest_level < self->level_limit && self->levels[kept->lowest_level].row_count == 0)
        kept->lowest_level++;
    for (unsigned level = kept->lowest_level; level < self->level_limit; level++)
        RS_ARRAY_PUSH(kept->levels, rs_track_writer_finish(&self->levels[level]));
}

void rs_stage_tile(rs_worker *worker, int64_t first, int64_t end)
{
    rs_builder *builder = worker->builder;
    const rs_summary *summary = rs_index_summary(builder->index);
    uint64_t length = (uint64_t)summary->duration + 1;
    tiler self = {.index = builder->index, .level_limit = rs_bit_width(length / RS_FEWEST_TILES)};
    for (size_t level = 0; level < LEVELS; level++)
        self.levels[level] = (rs_track_writer){.extent = &worker->extent, .kind = RS_TRACK_TILES};
    rs_share own = rs_builder_share(builder, RS_BY_RANK);
    /* The widest bands take longest, so they go first. */
    uint64_t last = rs_band_count(summary->rank_count) - 1;
    for (int64_t key = first; key < end && !rs_builder_stopped(builder); key++) {
        rs_band band = rs_band_at(summary->rank_count, last - (uint64_t)key);
        if (band.first_rank < own.first || band.first_rank >= own.end)
            continue;
        self.first_rank = band.first_rank;
        self.end_rank = rs_band_end(band, summary->rank_count);
        uint64_t states = states_before(&self, INT64_MAX);
        if (states >= FEWEST_STATES) {
            tile_time(&self, rs_bit_width(length - 1), 0, 0, states);
            keep_levels(&self, &builder->bands[band.number]);
        }
    }
    for (size_t level = 0; level < LEVELS; level++)
        rs_track_writer_release(&self.levels[level]);
}
