#include "scenes/terrain/land.h"

#include <math.h>
#include <string.h>

#include "scenes/scales.h"
#include "scenes/terrain/rhythm.h"

/* With fewer rows, their median may be a finding and not the background. */
enum { FEWEST_ROWS_FOR_BACKGROUND = 16, BACKGROUND_ROWS = 33, LASTING_PART = 4 };

/* Shares of the window. Smoothing spans an iteration where it can, or a ridge would be a saw. */
static const float LEAST_SPREAD = 1.0F / 110;
static const float SPREAD_A_PERIOD = 0.3F;
static const float WIDTH_A_SPREAD = 2.45F; /* of two even blurs that together have that spread */
static const float LEAST_KNOWN = 1e-4F;

/* Half the width of a ridge's foot: in rows, within limits that are shares of all ranks. */
static const float RIDGE_ROWS = 0.72F;
static const float NARROWEST_RIDGE = 0.05F;
static const float WIDEST_RIDGE = 0.15F;
static const float LOW_GROUND = 0.04F;

/* Unremarkable waiting: so many ranks, and so many times what a ridge's width of typical ranks causes. */
static const float QUIET_RANKS = 1.5F;
static const float QUIET_BACKGROUNDS = 2;
static const float FAINTEST_WAVE = 0.25F; /* a share of that */
static const float KNEE_HEIGHT = 0.6F;
static const float LEAST_SHARE = 0.25F; /* at which the scale of a metric that is a share ends */

typedef float land_line[RS_LAND_SAMPLES];

static bool shows_caused(const rs_land *land)
{
    return land->query.kind == RS_QUERY_GRID;
}

static uint32_t column_of(const rs_land *land, uint32_t sample)
{
    return RS_MIN(sample * land->query.columns / RS_LAND_COLUMNS, land->query.columns - 1);
}

static uint32_t sample_at(float along)
{
    return (uint32_t)lroundf(RS_CLAMP(along, 0, 1) * RS_LAND_COLUMNS);
}

/* A bell of whole periods. */
static void blur(const rs_land *land, float *line, double *sums)
{
    uint32_t columns = land->query.columns;
    uint32_t width = (uint32_t)(WIDTH_A_SPREAD * land->spread * (float)columns) | 1;
    rs_rhythm_blur(line, columns, land->period, sums);
    rs_rhythm_blur(line, columns, width, sums);
    rs_rhythm_blur(line, columns, width, sums);
}

/* Cells without a value count for nothing. */
static void smooth(const rs_land *land, const float *values, land_line *levels)
{
    uint32_t columns = land->query.columns;
    float *line = RS_NEW(float, 2 * (size_t)columns);
    float *known = line + columns;
    double *sums = RS_NEW(double, columns + 1);
    for (uint32_t row = 0; row < land->query.rows; row++, values += columns) {
        bool has_holes = false;
        for (uint32_t column = 0; column < columns; column++) {
            bool hole = isnan(values[column]);
            line[column] = hole ? 0 : values[column];
            known[column] = hole ? 0 : 1;
            has_holes |= hole;
        }
        blur(land, line, sums);
        if (has_holes)
            blur(land, known, sums);
        for (uint32_t sample = 0; sample < RS_LAND_SAMPLES; sample++) {
            uint32_t column = column_of(land, sample);
            levels[row][sample] = known[column] > LEAST_KNOWN ? line[column] / known[column] : NAN;
        }
    }
    free(sums);
    free(line);
}

/* At each sample, the rank with the highest peak, where a peak counts for less the farther away it is. */
static void find_culprits(rs_land *land, const rs_cell *cells, uint32_t *culprits)
{
    float fading = expf(-1 / (land->spread * RS_LAND_COLUMNS));
    land_line peaks = {0};
    memset(culprits, UINT8_MAX, sizeof land->culprits[0]);
    for (uint32_t column = 0; column < land->query.columns; column++) {
        uint32_t sample = column * RS_LAND_SAMPLES / land->query.columns;
        culprits[sample] = cells[column].caused_peak > peaks[sample] ? cells[column].culprit : culprits[sample];
        peaks[sample] = RS_MAX(peaks[sample], cells[column].caused_peak);
    }
    for (int step = -1; step <= 1; step += 2) {
        for (int sample = step < 0 ? RS_LAND_COLUMNS - 1 : 1; sample >= 0 && sample <= RS_LAND_COLUMNS;
             sample += step) {
            float reaching = peaks[sample - step] * fading;
            culprits[sample] = reaching > peaks[sample] ? culprits[sample - step] : culprits[sample];
            peaks[sample] = RS_MAX(peaks[sample], reaching);
        }
    }
}

/* The median of a spread of the rows, or `none`. */
static float typical_level(const rs_land *land, land_line *levels, uint32_t sample, float none)
{
    float sorted[BACKGROUND_ROWS];
    uint32_t taken = RS_MIN(land->query.rows, BACKGROUND_ROWS);
    uint32_t count = 0;
    for (uint32_t index = 0; index < taken; index++) {
        float level = levels[index * land->query.rows / taken][sample];
        if (isnan(level))
            continue;
        uint32_t place = count++;
        for (; place > 0 && sorted[place - 1] > level; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = level;
    }
    return count > 0 ? (sorted[(count - 1) / 2] + sorted[count / 2]) / 2 : none;
}

static float row_width(const rs_land *land)
{
    return (float)rs_query_ranks_a_row(&land->query) / (float)land->query.count;
}

static float ridge_reach(const rs_land *land)
{
    return RS_CLAMP(RIDGE_ROWS * row_width(land), NARROWEST_RIDGE, WIDEST_RIDGE);
}

/* The share of a row's height that its ridge has at `across`. */
static float ridge_profile(const rs_land *land, uint32_t row, float across)
{
    float away = (across - fminf(((float)row + 0.5F) * row_width(land), 1)) / ridge_reach(land);
    float bell = 1 - away * away;
    return bell > 0 ? bell * bell * bell : 0;
}

/* Waiting adds up over neighbouring ranks, less what is typical, so a delay keeps its height as it is handed on. */
static void add_ridges(const rs_land *land, land_line *levels, const float *typical, float across, float *heights)
{
    land_line sums = {0};
    for (uint32_t row = 0; row < land->query.rows; row++) {
        float share = ridge_profile(land, row, across);
        for (uint32_t sample = 0; share > 0 && sample < RS_LAND_COLUMNS; sample++)
            sums[sample] += share * (levels[row][sample] - typical[sample]);
    }
    for (uint32_t sample = 0; sample < RS_LAND_SAMPLES; sample++)
        heights[sample] = RS_MAX(sums[RS_MIN(sample, RS_LAND_COLUMNS - 1)], 0);
}

/* Other metrics do not add up: the row that departs most from the typical prevails, as a ridge or as a trench. */
static void widen_extremes(const rs_land *land, const float *typical, float across, float *heights)
{
    for (uint32_t row = 0; row < land->query.rows; row++) {
        float share = ridge_profile(land, row, across);
        for (uint32_t sample = 0; share > 0 && sample < RS_LAND_SAMPLES; sample++) {
            float departure = share * (land->levels[row][sample] - typical[sample]);
            heights[sample] = fabsf(departure) > fabsf(heights[sample]) ? departure : heights[sample];
        }
    }
    for (uint32_t sample = 0; sample < RS_LAND_SAMPLES; sample++)
        heights[sample] += typical[sample];
}

static rs_crest crest_of(land_line *lines, uint32_t count)
{
    land_line crest;
    memcpy(crest, lines[0], sizeof crest);
    for (uint32_t line = 1; line < count; line++)
        for (uint32_t sample = 0; sample < RS_LAND_SAMPLES; sample++)
            crest[sample] = RS_MAX(crest[sample], lines[line][sample]);
    rs_sort_floats(crest, RS_LAND_SAMPLES);
    return (rs_crest){crest[RS_LAND_COLUMNS], crest[RS_LAND_COLUMNS - RS_LAND_COLUMNS / LASTING_PART]};
}

static rs_crest stall_of(const rs_land *land, const rs_answer *answer)
{
    enum { PROBES = RS_LAND_LINES / 4 };
    size_t count = (size_t)land->query.rows * land->query.columns;
    float *waiting = rs_reallocate(NULL, count, sizeof(float));
    land_line *levels = RS_NEW(land_line, land->query.rows);
    float ranks_a_row = (float)rs_query_ranks_a_row(&land->query);
    for (size_t index = 0; index < count; index++)
        waiting[index] = answer->cells[index].waiting * ranks_a_row;
    smooth(land, waiting, levels);
    land_line typical;
    for (uint32_t sample = 0; sample < RS_LAND_SAMPLES; sample++)
        typical[sample] = typical_level(land, levels, sample, 0);
    land_line heights[PROBES + 1];
    for (uint32_t probe = 0; probe <= PROBES; probe++)
        add_ridges(land, levels, typical, (float)probe / PROBES, heights[probe]);
    free(levels);
    free(waiting);
    return crest_of(heights, PROBES + 1);
}

static void shape_caused(rs_land *land, const rs_answer *answer)
{
    land->scale = (rs_metric_scale){.title = "Ranks kept waiting", .type = RS_COLUMN_NUMBER};
    land_line typical = {0};
    float background = 0;
    for (uint32_t sample = 0; land->query.rows >= FEWEST_ROWS_FOR_BACKGROUND && sample < RS_LAND_SAMPLES; sample++) {
        typical[sample] = typical_level(land, land->levels, sample, 0);
        background += typical[sample] / RS_LAND_SAMPLES * ridge_reach(land) / row_width(land);
    }
    for (uint32_t line = 0; line <= RS_LAND_LINES; line++)
        add_ridges(land, land->levels, typical, (float)line / RS_LAND_LINES, land->heights[line]);
    land->crest = crest_of(land->heights, RS_LAND_LINES + 1);
    for (uint32_t row = 0; row < land->query.rows; row++)
        find_culprits(land, &answer->cells[(size_t)row * land->query.columns], land->culprits[row]);
    land->stall = stall_of(land, answer);
    land->quiet = QUIET_RANKS + QUIET_BACKGROUNDS * background;
}

static void shape_metric(rs_land *land, const rs_answer *answer)
{
    rs_metric_scale *scale = &land->scale;
    *scale = answer->scale;
    land_line typical;
    for (uint32_t sample = 0; sample < RS_LAND_SAMPLES; sample++)
        typical[sample] = typical_level(land, land->levels, sample, (float)scale->low);
    for (uint32_t line = 0; line <= RS_LAND_LINES; line++)
        widen_extremes(land, typical, (float)line / RS_LAND_LINES, land->heights[line]);
    land->crest = crest_of(land->heights, RS_LAND_LINES + 1);
    /* Means over time can be far below the single cells that the answer's scale is for. */
    float reached = rs_metric_share(scale, land->crest.highest);
    if (reached > 0 && reached < 0.5F)
        scale->high =
            scale->low + (scale->high - scale->low) * fmaxf(reached, scale->type == RS_COLUMN_SHARE ? LEAST_SHARE : 0);
}

void rs_land_shape(rs_land *land, const rs_answer *answer, const float *values)
{
    land->query = answer->query;
    land->period = rs_rhythm_period(values, land->query.rows, land->query.columns);
    land->spread = fmaxf(SPREAD_A_PERIOD * (float)land->period / (float)land->query.columns, LEAST_SPREAD);
    smooth(land, values, land->levels);
    (shows_caused(land) ? shape_caused : shape_metric)(land, answer);
}

/* Noise before a collective costs every rank a little, and is measured against all of them. A delay that stops a few
 * neighbours outright is an event however many ranks there are, so its peak is as tall as its stall is remarkable. */
void rs_land_set_scale(rs_land *land, float serious)
{
    if (!shows_caused(land))
        return;
    bool has_wave = land->stall.lasting > FAINTEST_WAVE * land->quiet;
    float caused = has_wave ? land->crest.lasting : land->crest.highest;
    float stall = has_wave ? land->stall.lasting : land->stall.highest;
    float fitting = fmaxf(stall > 0 ? fminf(land->quiet * fmaxf(caused / stall, 1), serious) : serious, caused);
    land->scale.high = fmaxf(fitting, land->crest.highest);
    /* Where a wave meets a collective, all ranks wait at once: a peak that would dwarf it. */
    land->knee = land->crest.highest * KNEE_HEIGHT > fitting ? fitting : 0;
}

float rs_land_share(const rs_land *land, double value)
{
    if (land->knee == 0)
        return rs_metric_share(&land->scale, value);
    float knees = (float)value / land->knee;
    return knees <= 1 ? KNEE_HEIGHT * knees
                      : KNEE_HEIGHT + (1 - KNEE_HEIGHT) * logf(knees) / logf((float)land->scale.high / land->knee);
}

float rs_land_height(const rs_land *land, float along, float across)
{
    float x = RS_CLAMP(along, 0, 1) * RS_LAND_COLUMNS;
    float z = RS_CLAMP(across, 0, 1) * RS_LAND_LINES;
    uint32_t column = RS_MIN((uint32_t)x, RS_LAND_COLUMNS - 1);
    uint32_t line = RS_MIN((uint32_t)z, RS_LAND_LINES - 1);
    const float *back = &land->heights[line][column];
    const float *front = &land->heights[line + 1][column];
    float at_back = back[0] + (back[1] - back[0]) * (x - (float)column);
    float at_front = front[0] + (front[1] - front[0]) * (x - (float)column);
    float share = rs_land_share(land, at_back + (at_front - at_back) * (z - (float)line));
    return isnan(share) ? 0 : share;
}

static uint32_t row_of(const rs_land *land, uint32_t position)
{
    return (position - land->query.first) / rs_query_ranks_a_row(&land->query);
}

float rs_land_level(const rs_land *land, float along, uint32_t position)
{
    return position - land->query.first < land->query.count ? land->levels[row_of(land, position)][sample_at(along)]
                                                            : NAN;
}

uint32_t rs_land_lane(const rs_land *land, float across)
{
    uint32_t offset = (uint32_t)(RS_CLAMP(across, 0, 1) * (double)land->query.count);
    return land->query.first + RS_MIN(offset, land->query.count - 1);
}

uint32_t rs_land_position(const rs_land *land, float along, float across)
{
    uint32_t position = rs_land_lane(land, across);
    uint32_t sample = sample_at(along);
    if (!shows_caused(land) || rs_land_height(land, along, across) < LOW_GROUND)
        return position;
    float highest = 0;
    for (uint32_t row = 0; row < land->query.rows; row++) {
        float height = land->levels[row][sample] * ridge_profile(land, row, across);
        if (height > highest && land->culprits[row][sample] != RS_NONE) {
            highest = height;
            position = rs_rank_set_position(land->query.ranks, land->culprits[row][sample]);
        }
    }
    return position;
}

float rs_land_summit(const rs_land *land, uint32_t position)
{
    float best = 0.5F;
    float best_score = 0;
    for (uint32_t sample = 0; sample < RS_LAND_SAMPLES; sample++) {
        float along = (float)sample / RS_LAND_COLUMNS;
        float score = rs_land_level(land, along, position) * (1 - fabsf(along - 0.5F));
        if (score > best_score) {
            best_score = score;
            best = along;
        }
    }
    return best;
}

float rs_land_across(const rs_land *land, uint32_t position)
{
    return (float)(((double)position - land->query.first + 0.5) / land->query.count);
}

float rs_land_along(const rs_land *land, rs_time time)
{
    rs_window window = land->query.window;
    return (float)((double)(time - window.from) / (double)(window.to - window.from));
}

rs_time rs_land_time(const rs_land *land, float along)
{
    rs_window window = land->query.window;
    return window.from + (rs_time)(RS_CLAMP(along, 0, 1) * (double)(window.to - window.from));
}
