#include "trace/store/tiles.h"

/* The culprits of a column's tiles add up in this many places; a further one replaces the least. */
enum { CANDIDATES = 4 };

typedef struct ballot {
    size_t column;
    uint32_t locations[CANDIDATES];
    double caused[CANDIDATES];
} ballot;

static uint32_t bands_of(uint32_t rank_count, uint32_t width)
{
    return (rank_count + width - 1) / width;
}

static bool is_top(uint32_t rank_count, uint32_t width)
{
    return bands_of(rank_count, width) <= RS_MOST_TOP_BANDS;
}

uint64_t rs_band_count(uint32_t rank_count)
{
    uint64_t count = rank_count;
    for (uint32_t width = 1; !is_top(rank_count, width); width *= RS_BAND_GROWTH)
        count += bands_of(rank_count, width * RS_BAND_GROWTH);
    return count;
}

rs_band rs_band_at(uint32_t rank_count, uint64_t number)
{
    uint64_t place = number;
    uint32_t width = 1;
    for (; place >= bands_of(rank_count, width); width *= RS_BAND_GROWTH)
        place -= bands_of(rank_count, width);
    return (rs_band){(uint32_t)place * width, width, number};
}

rs_band rs_band_within(uint32_t rank_count, uint32_t first, uint32_t end)
{
    uint64_t narrower = 0;
    uint32_t width = 1;
    for (; !is_top(rank_count, width); width *= RS_BAND_GROWTH) {
        rs_band wider = {first, width * RS_BAND_GROWTH};
        if (first % wider.width != 0 || rs_band_end(wider, rank_count) > end)
            break;
        narrower += bands_of(rank_count, width);
    }
    return (rs_band){first, width, narrower + first / width};
}

void rs_mix_add_ranks(rs_mix *mix, rs_index *index, uint32_t first, uint32_t end, rs_window part)
{
    for (uint32_t rank = first; rank < end && part.from < part.to; rank++) {
        rs_rank locations = index->ranks[rank];
        rs_mix_add_activity(mix, index, locations, part);
        for (uint32_t offset = 0; offset < locations.location_count; offset++)
            rs_mix_add_caused(mix, index, locations.first_location + offset, part, NULL, NULL);
    }
}

static void count_votes(rs_mix *mix, ballot *votes)
{
    for (size_t place = 0; place < CANDIDATES; place++) {
        rs_mix_offer_peak(&mix->columns[votes->column], votes->locations[place], votes->caused[place]);
        votes->caused[place] = 0;
    }
}

static void vote(rs_mix *mix, ballot *votes, size_t column, uint32_t location, double caused)
{
    if (column != votes->column)
        count_votes(mix, votes);
    votes->column = column;
    size_t least = 0;
    for (size_t place = 0; place < CANDIDATES; place++) {
        if (votes->locations[place] == location) {
            votes->caused[place] += caused;
            return;
        }
        least = votes->caused[place] < votes->caused[least] ? place : least;
    }
    if (caused > votes->caused[least]) {
        votes->locations[least] = location;
        votes->caused[least] = caused;
    }
}

static void add_tile(rs_mix *mix, ballot *votes, const rs_tile_row *tile, rs_window time, size_t *column)
{
    double share_a_nanosecond = 1 / (double)(time.to - time.from);
    rs_time end = RS_MIN(time.to, mix->window.to);
    for (rs_time start = RS_MAX(time.from, mix->window.from), stop; start < end; start = stop) {
        while (start >= mix->edges[*column + 1])
            ++*column;
        stop = RS_MIN(end, mix->edges[*column + 1]);
        double share = (double)(stop - start) * share_a_nanosecond;
        double *sums = mix->columns[*column].sums;
        for (size_t measure = 0; measure < RS_MEASURES; measure++)
            sums[measure] += share * (double)tile->sums[measure];
        if (tile->peak > 0)
            vote(mix, votes, *column, (uint32_t)tile->culprit, share * (double)tile->peak);
    }
}

void rs_mix_add_band(rs_mix *mix, rs_index *index, rs_band band)
{
    const rs_summary *summary = rs_index_summary(index);
    uint32_t end_rank = rs_band_end(band, summary->rank_count);
    rs_window window = {RS_MAX(mix->window.from, 0), RS_MIN(mix->window.to, summary->duration + 1)};
    rs_time longest =
        RS_MIN((mix->window.to - mix->window.from) / (rs_time)mix->count, (window.to - window.from) / RS_FEWEST_TILES);
    rs_time added = window.from;
    if (longest > 0) {
        unsigned level = rs_bit_width((uint64_t)longest) - 1;
        rs_time length = INT64_C(1) << level;
        ballot votes = {0};
        size_t column = 0;
        rs_cursor tiles;
        rs_cursor_open(&tiles, rs_track_of_tiles(index, band.number, level), window.from - length + 1);
        for (const rs_tile_row *tile = rs_cursor_row(&tiles); tile && tile->start < window.to;
             tile = rs_cursor_next(&tiles)) {
            if (added < tile->start)
                rs_mix_add_ranks(mix, index, band.first_rank, end_rank, (rs_window){added, tile->start});
            added = RS_MIN(tile->start + length, summary->duration + 1);
            add_tile(mix, &votes, tile, (rs_window){tile->start, added}, &column);
        }
        count_votes(mix, &votes);
    }
    rs_mix_add_ranks(mix, index, band.first_rank, end_rank, (rs_window){added, window.to});
}
