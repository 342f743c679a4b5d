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
        for (uint32_t offset = 0; offset < locations.location_count && !(mix->omits & RS_OMIT_CAUSED); offset++)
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

/* One band on its way into a mix. */
typedef struct reading {
    rs_mix *mix;
    rs_index *index;
    rs_band band;
    size_t measures; /* the leading ones that are wanted */
    unsigned top_level;
    size_t column;
    ballot votes;
} reading;

static void add_tile(reading *self, const rs_tile_row *tile, rs_window time, rs_window part)
{
    rs_mix *mix = self->mix;
    double share_a_nanosecond = 1 / (double)(time.to - time.from);
    rs_time end = RS_MIN(time.to, part.to);
    for (rs_time start = RS_MAX(time.from, part.from), stop; start < end; start = stop) {
        while (start >= mix->edges[self->column + 1])
            self->column++;
        stop = RS_MIN(end, mix->edges[self->column + 1]);
        double share = (double)(stop - start) * share_a_nanosecond;
        double *sums = mix->columns[self->column].sums;
        for (size_t measure = 0; measure < self->measures; measure++)
            sums[measure] += share * (double)tile->sums[measure];
        if (self->measures == RS_MEASURES && tile->peak > 0)
            vote(mix, &self->votes, self->column, (uint32_t)tile->culprit, share * (double)tile->peak);
    }
}

/* Where this level has no tiles, the next one stands in, and above the top level the ranks' own tracks. */
static void add_level(reading *self, unsigned level, rs_window part)
{
    const rs_summary *summary = rs_index_summary(self->index);
    if (part.from >= part.to)
        return;
    if (level > self->top_level) {
        rs_mix_add_ranks(self->mix, self->index, self->band.first_rank, rs_band_end(self->band, summary->rank_count),
                         part);
        return;
    }
    rs_time length = INT64_C(1) << level;
    rs_track tiles = rs_track_of_tiles(self->index, self->band.number, level);
    rs_page rows;
    for (uint64_t page = rs_track_seek(&tiles, part.from + 1, 0); rs_track_page_start(&tiles, page) < part.to; page++) {
        rs_track_read(&tiles, page, self->measures == RS_MEASURES ? RS_ALL_COLUMNS : 1 + self->measures, &rows);
        for (size_t row = 0; row < rows.count; row++) {
            const rs_tile_row *tile = rs_page_row(&rows, row);
            rs_window time = {tile->start, RS_MIN(tile->start + length, summary->duration + 1)};
            if (time.to <= part.from || time.from >= part.to)
                continue;
            if (part.from < time.from)
                add_level(self, level + 1, (rs_window){part.from, time.from});
            add_tile(self, tile, time, part);
            part.from = time.to;
        }
    }
    add_level(self, level + 1, part);
}

void rs_mix_add_band(rs_mix *mix, rs_index *index, rs_band band, unsigned stretch)
{
    rs_window window = {RS_MAX(mix->window.from, 0), RS_MIN(mix->window.to, rs_index_summary(index)->duration + 1)};
    rs_time longest =
        RS_MIN((mix->window.to - mix->window.from) / (rs_time)mix->count, (window.to - window.from) / RS_FEWEST_TILES);
    unsigned level = longest > 0 ? rs_bit_width((uint64_t)longest) - 1 : RS_NONE;
    bool activity_only = mix->omits == (RS_OMIT_CAUSED | RS_OMIT_TRAFFIC);
    reading self = {mix, index, band, activity_only ? RS_MEASURE_WAITING + 1 : RS_MEASURES,
                    longest > 0 ? level + stretch : 0};
    add_level(&self, level, window);
    count_votes(mix, &self.votes);
}
