#include "scenes/terrain/land.h"

#include <math.h>

#include "scenes/ticks.h"

/* Quads. The coarse mesh is what software rendering can move at 30 frames a second. */
enum { FINE_COLUMNS = 160, FINE_ROWS = 128, COARSE_COLUMNS = 48, COARSE_ROWS = 64 };
enum { SAMPLES = FINE_COLUMNS + 1, HEIGHT_STEPS = 7 };

/* Shares of the window. Smoothing spans an iteration where it can, or a ridge would be a saw. */
static const float LEAST_SPREAD = 1.0F / 110;
static const float LONGEST_PERIOD = 1.0F / 5;
static const float SPREAD_A_PERIOD = 0.3F;
static const double LEAST_CORRELATION = 0.25;

/* Half the width of a ridge's foot: in rows, within limits that are shares of all ranks. */
static const float RIDGE_ROWS = 0.72F;
static const float NARROWEST_RIDGE = 0.06F;
static const float WIDEST_RIDGE = 0.15F;
static const float LOW_GROUND = 0.04F;

/* The waiting that all rows cause in each column, less its mean. */
static double *waiting_swing(const rs_answer *answer)
{
    uint32_t columns = answer->query.columns;
    double *swing = RS_NEW(double, columns);
    double mean = 0;
    for (size_t row = 0; row < answer->query.rows; row++)
        for (uint32_t column = 0; column < columns; column++)
            swing[column] += answer->cells[row * columns + column].caused;
    for (uint32_t column = 0; column < columns; column++)
        mean += swing[column] / columns;
    for (uint32_t column = 0; column < columns; column++)
        swing[column] -= mean;
    return swing;
}

static double covariance(const double *swing, uint32_t columns, uint32_t lag)
{
    double sum = 0;
    for (uint32_t column = lag; column < columns; column++)
        sum += swing[column] * swing[column - lag];
    return sum;
}

/* From the first peak of the autocorrelation. */
static uint32_t period_of(const rs_answer *answer)
{
    uint32_t columns = answer->query.columns;
    double *swing = waiting_swing(answer);
    double best = LEAST_CORRELATION * covariance(swing, columns, 0);
    uint32_t period = 0;
    bool has_dipped = false;
    for (uint32_t lag = 1; (float)lag < (float)columns * LONGEST_PERIOD; lag++) {
        double value = covariance(swing, columns, lag);
        if (value < 0 && period)
            break;
        has_dipped |= value < 0;
        if (has_dipped && value > best) {
            best = value;
            period = lag;
        }
    }
    free(swing);
    return RS_MAX(period, 1);
}

/* The first column of the period around `column`. At the window's ends it slides inward, so that it stays whole. */
static uint32_t period_start(const rs_land *land, uint32_t column)
{
    return RS_MIN(column - RS_MIN(column, land->period / 2), land->query.columns - land->period);
}

/* Weights that sum to 1 over the columns from `first` up to `end`. */
typedef struct kernel {
    float *weights; /* for all columns */
    uint32_t first;
    uint32_t end;
} kernel;

/* A bell of whole periods. */
static kernel kernel_of(const rs_land *land, uint32_t sample)
{
    uint32_t columns = land->query.columns;
    float middle = (float)sample / FINE_COLUMNS * (float)columns;
    float spread = fmaxf(land->spread * (float)columns, 0.5F);
    uint32_t low = (uint32_t)fmaxf(middle - 3 * spread, 0);
    uint32_t high = RS_MIN((uint32_t)(middle + 3 * spread), columns - 1);
    float total = 0;
    float *weights = RS_NEW(float, columns);
    for (uint32_t column = low; column <= high; column++) {
        float away = ((float)column + 0.5F - middle) / spread;
        float weight = expf(-away * away / 2);
        float *period = &weights[period_start(land, column)];
        for (uint32_t offset = 0; offset < land->period; offset++)
            period[offset] += weight;
        total += weight * (float)land->period;
    }
    kernel bell = {weights, period_start(land, low), period_start(land, high) + land->period};
    for (uint32_t column = bell.first; column < bell.end; column++)
        weights[column] /= total;
    return bell;
}

/* `busy` lists the columns of the row in which it causes any waiting, which in most rows are few. */
static void smooth_row(rs_land *land, const rs_cell *cells, uint32_t row, const kernel *bells, uint32_t *busy)
{
    uint32_t count = 0;
    for (uint32_t column = 0; column < land->query.columns; column++) {
        busy[count] = column;
        count += cells[column].caused_peak > 0;
    }
    uint32_t first = 0;
    for (uint32_t sample = 0; sample < SAMPLES; sample++) {
        const kernel *bell = &bells[sample];
        while (first < count && busy[first] < bell->first)
            first++;
        float sum = 0;
        float heaviest = 0;
        uint32_t culprit = RS_NONE;
        for (uint32_t index = first; index < count && busy[index] < bell->end; index++) {
            const rs_cell *cell = &cells[busy[index]];
            float part = bell->weights[busy[index]] * cell->caused_peak;
            sum += part;
            culprit = part > heaviest ? cell->culprit : culprit;
            heaviest = RS_MAX(part, heaviest);
        }
        land->caused[row * SAMPLES + sample] = sum;
        land->culprits[row * SAMPLES + sample] = culprit;
    }
}

static void smooth(rs_land *land, const rs_answer *answer)
{
    kernel bells[SAMPLES];
    for (uint32_t sample = 0; sample < SAMPLES; sample++)
        bells[sample] = kernel_of(land, sample);
    uint32_t *busy = RS_NEW(uint32_t, land->query.columns);
    for (uint32_t row = 0; row < land->query.rows; row++)
        smooth_row(land, &answer->cells[(size_t)row * land->query.columns], row, bells, busy);
    free(busy);
    for (uint32_t sample = 0; sample < SAMPLES; sample++)
        free(bells[sample].weights);
}

static void choose_scale(rs_land *land, float serious)
{
    float highest = serious;
    for (size_t index = 0; index < (size_t)land->query.rows * SAMPLES; index++)
        highest = RS_MAX(highest, land->caused[index]);
    land->step = (float)rs_round_step(highest / HEIGHT_STEPS);
    land->top = highest;
}

static float row_width(const rs_land *land)
{
    return (float)rs_query_ranks_a_row(&land->query) / (float)land->query.count;
}

static float ridge_reach(const rs_land *land)
{
    return RS_CLAMP(RIDGE_ROWS * row_width(land), NARROWEST_RIDGE, WIDEST_RIDGE);
}

/* The share of a row's height that its ridge has at `across`. Within `slack` of the crest it has all, so that a mesh
 * whose rows miss the crest still reaches it. */
static float ridge_profile(const rs_land *land, uint32_t row, float across, float slack)
{
    float crest = fminf(((float)row + 0.5F) * row_width(land), 1);
    float away = fmaxf(fabsf(across - crest) - slack, 0) / ridge_reach(land);
    float bell = 1 - away * away;
    return away < 1 ? bell * bell * bell : 0;
}

static float *even_places(uint32_t count)
{
    float *places = RS_NEW(float, count);
    for (uint32_t index = 0; index < count; index++)
        places[index] = (float)index / (float)(count - 1);
    return places;
}

static uint32_t sample_at(float along)
{
    return (uint32_t)lroundf(RS_CLAMP(along, 0, 1) * FINE_COLUMNS);
}

static rs_land_mesh make_mesh(const rs_land *land, uint32_t columns, uint32_t rows)
{
    rs_land_mesh mesh = {columns + 1, rows + 1, even_places(columns + 1), even_places(rows + 1)};
    mesh.heights = RS_NEW(float, mesh.columns *mesh.rows);
    uint32_t samples[SAMPLES];
    for (uint32_t column = 0; column < mesh.columns; column++)
        samples[column] = sample_at(mesh.column_at[column]);
    for (uint32_t line = 0; line < mesh.rows; line++) {
        float *heights = &mesh.heights[line * mesh.columns];
        for (uint32_t row = 0; row < land->query.rows; row++) {
            float share = ridge_profile(land, row, mesh.row_at[line], 0.5F / (float)rows) / land->top;
            for (uint32_t column = 0; share > 0 && column < mesh.columns; column++) {
                float height = share * land->caused[row * SAMPLES + samples[column]];
                heights[column] = RS_MAX(heights[column], height);
            }
        }
    }
    return mesh;
}

void rs_land_shape(rs_land *land, const rs_answer *answer, float serious)
{
    if (land->caused && land->serial == answer->serial)
        return;
    rs_land_release(land);
    land->serial = answer->serial;
    land->query = answer->query;
    land->period = period_of(answer);
    land->spread = fmaxf(SPREAD_A_PERIOD * (float)land->period / (float)land->query.columns, LEAST_SPREAD);
    land->caused = RS_NEW(float, land->query.rows *SAMPLES);
    land->culprits = RS_NEW(uint32_t, land->query.rows * SAMPLES);
    smooth(land, answer);
    choose_scale(land, serious);
    land->fine = make_mesh(land, FINE_COLUMNS, FINE_ROWS);
    land->coarse = make_mesh(land, COARSE_COLUMNS, COARSE_ROWS);
}

static void release_mesh(rs_land_mesh *mesh)
{
    free(mesh->column_at);
    free(mesh->row_at);
    free(mesh->heights);
}

void rs_land_release(rs_land *land)
{
    free(land->caused);
    free(land->culprits);
    release_mesh(&land->fine);
    release_mesh(&land->coarse);
    *land = (rs_land){0};
}

float rs_land_height(const rs_land *land, float along, float across)
{
    float x = RS_CLAMP(along, 0, 1) * FINE_COLUMNS;
    float z = RS_CLAMP(across, 0, 1) * FINE_ROWS;
    uint32_t column = RS_MIN((uint32_t)x, FINE_COLUMNS - 1);
    uint32_t row = RS_MIN((uint32_t)z, FINE_ROWS - 1);
    const float *back = &land->fine.heights[row * SAMPLES + column];
    const float *front = back + SAMPLES;
    float at_back = back[0] + (back[1] - back[0]) * (x - (float)column);
    float at_front = front[0] + (front[1] - front[0]) * (x - (float)column);
    return at_back + (at_front - at_back) * (z - (float)row);
}

uint32_t rs_land_rank(const rs_land *land, float along, float across)
{
    const rs_query *query = &land->query;
    uint32_t offset = (uint32_t)(RS_CLAMP(across, 0, 1) * (double)query->count);
    uint32_t rank = rs_rank_set_at(query->ranks, query->first + RS_MIN(offset, query->count - 1));
    float highest = LOW_GROUND * land->top;
    for (uint32_t row = 0; row < query->rows; row++) {
        size_t index = row * SAMPLES + sample_at(along);
        float height = land->caused[index] * ridge_profile(land, row, across, 0.5F / FINE_ROWS);
        if (height > highest && land->culprits[index] != RS_NONE) {
            highest = height;
            rank = land->culprits[index];
        }
    }
    return rank;
}

float rs_land_summit(const rs_land *land, uint32_t position)
{
    const float *caused = &land->caused[(position - land->query.first) / rs_query_ranks_a_row(&land->query) * SAMPLES];
    uint32_t best = 0;
    float best_score = 0;
    for (uint32_t sample = 0; sample < SAMPLES; sample++) {
        float score = caused[sample] * (1 - fabsf(land->fine.column_at[sample] - 0.5F));
        if (score > best_score) {
            best_score = score;
            best = sample;
        }
    }
    return land->fine.column_at[best];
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
