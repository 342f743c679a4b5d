#include "audio/incidents.h"

#include <math.h>
#include <string.h>

/* A burst is a column with several times the messages of any in the trend's reach before it. So the steady rhythm of
 * an exchange is rain alone. It may take some columns to rise. */
static const double BURST_FACTOR = 3;
static const double SMALLEST_BURST = 8;
static const double FULL_BURST = 8192;
enum { BURST_RISE_COLUMNS = 4 };

/* An outlier rings if its excess takes a noticeable time to play, or is long by any measure. */
static const double SHORTEST_PLAYED_EXCESS_S = 0.015;
static const double SHORTEST_EXCESS_S = 0.001;
static const double FULL_EXCESS_FACTOR = 100;

static const double FAINTEST_STRENGTH = 0.35;

/* On a logarithmic scale from 1 to `full`, and 0 below it. */
static double strength_of(double ratio, double full)
{
    return ratio >= 1 ? FAINTEST_STRENGTH + (1 - FAINTEST_STRENGTH) * fmin(log(ratio) / log(full), 1) : 0;
}

static bool crosses(const rs_passage *passage, double time)
{
    return time >= fmax(fmin(passage->from, passage->to), (double)passage->window.from) &&
           time < fmax(passage->from, passage->to) && time <= (double)passage->window.to;
}

static rs_sound_value measure_of(const rs_excerpt *excerpt, rs_cue cue)
{
    rs_sound_value measure = {.value = cue.strength, .cue = cue};
    if (cue.rank != RS_NONE)
        measure.zones[0] = rs_zone_of_rank(excerpt->ranks, cue.rank, 1);
    return measure;
}

static uint32_t rank_of(const rs_excerpt *excerpt, uint32_t location)
{
    return location == RS_NONE ? RS_NONE : rs_source_location(excerpt->source, location).rank;
}

typedef struct traffic {
    double messages; /* NAN where no grid holds the time */
    double place;    /* their middle */
} traffic;

static const rs_answer *grid_at(const rs_excerpt *excerpt, double time)
{
    for (size_t index = 0; index < excerpt->count; index++) {
        rs_window window = excerpt->grids[index]->query.window;
        if (time >= (double)window.from && time < (double)window.to)
            return excerpt->grids[index];
    }
    return NULL;
}

static double column_width(const rs_answer *grid)
{
    return (double)(grid->query.window.to - grid->query.window.from) / grid->query.columns;
}

static traffic traffic_at(const rs_excerpt *excerpt, double time)
{
    const rs_answer *grid = grid_at(excerpt, time);
    if (!grid)
        return (traffic){NAN};
    const rs_query *query = &grid->query;
    size_t column = RS_MIN((size_t)((time - (double)query->window.from) / column_width(grid)), query->columns - 1);
    traffic sum = {0};
    for (uint32_t row = 0; row < query->rows; row++) {
        double messages = grid->cells[(size_t)row * query->columns + column].messages;
        sum.messages += messages;
        sum.place += messages * (row + 0.5) / query->rows;
    }
    sum.place = sum.messages > 0 ? sum.place / sum.messages : 0;
    return sum;
}

static bool begins_burst(const rs_excerpt *excerpt, const rs_passage *passage, double time, double width)
{
    double messages = traffic_at(excerpt, time).messages;
    double reach = fabs(passage->speed) * RS_TREND_REACH_S * (double)RS_SECOND;
    if (!(messages >= SMALLEST_BURST) || time - reach < (double)passage->window.from)
        return false;
    double usual = 0;
    double rising = 0;
    for (int back = 1; back * width <= reach; back++) {
        double earlier = traffic_at(excerpt, time - back * width).messages;
        if (back <= BURST_RISE_COLUMNS)
            rising = fmax(rising, earlier);
        else if (!(earlier * BURST_FACTOR <= messages))
            return false;
        else
            usual = fmax(usual, earlier);
    }
    return rising < fmax(usual * BURST_FACTOR, SMALLEST_BURST);
}

rs_sound_value rs_incidents_burst(const rs_excerpt *excerpt, const rs_passage *passage)
{
    /* A scrub may cross any number of columns, and only its last few are looked at. */
    enum { COLUMN_LIMIT = 4 };
    const rs_answer *grid = grid_at(excerpt, passage->from);
    if (!grid)
        return (rs_sound_value){0};
    double width = column_width(grid);
    double start = (double)grid->query.window.from;
    double last = start + (floor((fmax(passage->from, passage->to) - start) / width) + 0.5) * width;
    for (int back = 0; back < COLUMN_LIMIT; back++) {
        double time = last - back * width;
        if (!crosses(passage, time) || !begins_burst(excerpt, passage, time, width))
            continue;
        traffic burst = traffic_at(excerpt, time);
        double strength = strength_of(burst.messages / SMALLEST_BURST, FULL_BURST / SMALLEST_BURST);
        rs_sound_value measure =
            measure_of(excerpt, (rs_cue){RS_CUE_BURST, llround(time), RS_NONE, RS_NONE, (float)strength});
        measure.zones[0] = (rs_zone){.share = 1, .place = burst.place};
        return measure;
    }
    return (rs_sound_value){0};
}

rs_sound_value rs_incidents_outlier(const rs_excerpt *excerpt, const rs_passage *passage)
{
    double shortest_s = fmin(SHORTEST_PLAYED_EXCESS_S * fabs(passage->speed), SHORTEST_EXCESS_S);
    /* The weightiest come first. */
    for (size_t index = 0; excerpt->oddities && index < excerpt->oddities->oddities.count; index++) {
        const rs_oddity *oddity = &excerpt->oddities->oddities.items[index];
        if (!crosses(passage, (double)oddity->time.from))
            continue;
        double strength = strength_of(rs_seconds(rs_oddity_weight(oddity)) / shortest_s, FULL_EXCESS_FACTOR);
        uint32_t rank = rank_of(excerpt, oddity->location);
        return measure_of(excerpt, (rs_cue){RS_CUE_OUTLIER, oddity->time.from, rank, oddity->region, (float)strength,
                                            .duration = oddity->time.to - oddity->time.from});
    }
    return (rs_sound_value){0};
}

rs_sound_value rs_incidents_marker(const rs_excerpt *excerpt, const rs_passage *passage)
{
    for (size_t list = 0; list < excerpt->marker_list_count; list++) {
        for (size_t index = 0; index < excerpt->marker_lists[list]->markers.count; index++) {
            const rs_marker *marker = &excerpt->marker_lists[list]->markers.items[index];
            if (!crosses(passage, (double)marker->time))
                continue;
            rs_cue cue = {RS_CUE_MARKER, marker->time, rank_of(excerpt, marker->location), RS_NONE, 1};
            memcpy(cue.name, marker->name, strnlen(marker->name, sizeof cue.name - 1));
            return measure_of(excerpt, cue);
        }
    }
    return (rs_sound_value){0};
}

rs_sound_value rs_incidents_hang(const rs_excerpt *excerpt, const rs_passage *passage)
{
    /* A scrubbed playhead only ever nears the trace's end, where many runs hang. */
    double margin = fabs(passage->speed) * RS_BLOCK_SECONDS * (double)RS_SECOND;
    const rs_cue *hang = &excerpt->hang;
    bool reached = hang->time <= passage->window.to && (double)hang->time <= passage->to + margin;
    return hang->strength > 0 && reached ? measure_of(excerpt, *hang) : (rs_sound_value){0};
}
