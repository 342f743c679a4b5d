#include "scenes/terrain/survey.h"

#include <math.h>
#include <string.h>

#include "base/map.h"
#include "scenes/mosaic.h"
#include "scenes/sifting.h"

/* Of the grid. It depends on neither the picture's size nor its motion, so the land keeps its shape. */
enum { GRID_ROWS = 256, GRID_COLUMNS = 768, TRIANGLES_FOR_DOUBLE_GRID = 200000 };

enum { COVER_ROWS = 256, FEWEST_ROWS_FOR_SEAM = 8 };

/* Ripples of up to so many levels of colour, within so many columns to each side, are levelled. */
enum { RIPPLE_LEVELS = 5, RIPPLE_REACH = 32 };

static const float SEAM_SHADE = 0.4F;

static uint32_t repeats_of(const rs_query *query)
{
    return RS_MAX(COVER_ROWS / query->rows, 1);
}

/* Squares are what mixes evenly with the states' shares, as in the palette. */
static int light_at(const uint8_t *channel, int column)
{
    int level = channel[(size_t)column * sizeof(rs_color)];
    return level * level;
}

/* Iterations of a few columns beat against the columns. Mixing each cell with its neighbours removes the quick beats,
 * and levelling the slow and faint ones. An edge moves by no more than a ripple. */
static void soften_channel(uint8_t *to, const uint8_t *from, int count)
{
    int sum = 0;
    int first = 0;
    int end = 0;
    for (int column = 0; column < count; column++) {
        for (; end < RS_MIN(column + RIPPLE_REACH + 1, count); end++)
            sum += light_at(from, end);
        for (; first < column - RIPPLE_REACH; first++)
            sum -= light_at(from, first);
        int beside = light_at(from, RS_MAX(column - 1, 0)) + light_at(from, RS_MIN(column + 1, count - 1));
        float near = sqrtf((float)(beside + 2 * light_at(from, column)) / 4);
        float wide = sqrtf((float)sum / (float)(end - first));
        to[(size_t)column * sizeof(rs_color)] =
            (uint8_t)(RS_CLAMP(wide, near - RIPPLE_LEVELS, near + RIPPLE_LEVELS) + 0.499F);
    }
}

/* A row of the grid is repeated so that it keeps its edges, with a seam where there is room. */
static void spread_cover(rs_color *cover, const rs_color *cells, const rs_query *query, const rs_palette *palette)
{
    size_t width = query->columns;
    uint32_t repeats = repeats_of(query);
    for (size_t row = 0; row < query->rows; row++) {
        rs_color *pixels = &cover[row * repeats * width];
        memcpy(pixels, &cells[row * width], width * sizeof(rs_color));
        for (size_t channel = 0; channel < offsetof(rs_color, alpha); channel++)
            soften_channel((uint8_t *)pixels + channel, (const uint8_t *)&cells[row * width] + channel, (int)width);
        for (size_t repeat = 1; repeat < repeats; repeat++)
            memcpy(&pixels[repeat * width], pixels, width * sizeof(rs_color));
        for (size_t column = 0; repeats >= FEWEST_ROWS_FOR_SEAM && row > 0 && column < width; column++)
            pixels[column] = rs_color_mix(pixels[column], palette->background, SEAM_SHADE);
    }
}

static void paint_cover(rs_color *cover, const rs_answer *answer, const rs_view *looks)
{
    const rs_palette *palette = rs_palette_of(looks->theme);
    size_t count = (size_t)answer->query.rows * answer->query.columns;
    if (!answer->values) {
        rs_mosaic mosaic = {0};
        spread_cover(cover, rs_mosaic_image(&mosaic, answer, looks).pixels, &answer->query, palette);
        rs_mosaic_release(&mosaic);
        return;
    }
    rs_color *colors = RS_NEW(rs_color, count);
    for (size_t index = 0; index < count; index++)
        colors[index] = rs_palette_ramp(palette, rs_metric_share(&answer->scale, rs_answer_shown_value(answer, index)));
    spread_cover(cover, colors, &answer->query, palette);
    free(colors);
}

static void *digest(const rs_answer *answer, uint32_t manner)
{
    const rs_query *query = &answer->query;
    size_t cells = (size_t)query->rows * query->columns;
    rs_survey *survey = rs_allocate(1, sizeof *survey + cells * (sizeof(float) + repeats_of(query) * sizeof(rs_color)));
    float *values = (float *)(survey + 1);
    rs_color *cover = (rs_color *)(values + cells);
    for (size_t index = 0; index < cells; index++)
        values[index] = answer->values ? answer->values[index] : answer->cells[index].caused;
    rs_land_shape(&survey->land, answer, values);
    paint_cover(cover, answer, &(rs_view){.theme = manner >> RS_STATES, .hidden = manner % (1U << RS_STATES)});
    survey->serial = answer->serial;
    survey->values = values;
    survey->color_scale = answer->scale;
    survey->cover =
        (rs_image){rs_hash_mix(answer->serial, manner), query->columns, query->rows * repeats_of(query), cover};
    return survey;
}

static uint32_t fineness(const rs_shot *shot)
{
    rs_frame at_rest = {.detail = shot->frame->detail};
    return rs_shot_triangles(&(rs_shot){.frame = &at_rest}) >= TRIANGLES_FOR_DOUBLE_GRID ? 2 : 1;
}

const rs_survey *rs_survey_ask(const rs_shot *shot, rs_channel channel)
{
    const rs_view *view = shot->view;
    const rs_binding *binding = view->bound[channel];
    uint32_t columns = (uint32_t)RS_MIN((rs_time)GRID_COLUMNS * fineness(shot), view->window.to - view->window.from);
    rs_query grid =
        rs_grid_query(shot->trace->ranks, rs_view_positions(view), view->window, GRID_ROWS * fineness(shot), columns);
    grid.omits = RS_OMIT_TRAFFIC;
    rs_request request = {.slot_name = binding ? "terrain metric" : "terrain grid",
                          .number = binding ? channel : 0,
                          .query = binding ? rs_binding_query(binding, grid, view->bounds) : grid,
                          .digest = digest,
                          .manner = view->theme << RS_STATES | view->hidden};
    (binding && channel != RS_CHANNEL_COLOR ? rs_view_filter_query : rs_view_sift_query)(view, &request.query);
    return rs_asker_request(shot->trace->asker, &request).digest;
}

float rs_survey_mean(const rs_survey *survey, uint32_t position, rs_window time)
{
    const rs_query *query = &survey->land.query;
    if (position - query->first >= query->count)
        return NAN;
    const float *row =
        &survey->values[(size_t)((position - query->first) / rs_query_ranks_a_row(query)) * query->columns];
    float from = RS_CLAMP(rs_land_along(&survey->land, time.from), 0, 1) * (float)query->columns;
    float to = RS_CLAMP(rs_land_along(&survey->land, time.to), 0, 1) * (float)query->columns;
    double sum = 0;
    double weights = 0;
    for (uint32_t column = (uint32_t)from; (float)column < to; column++) {
        double weight = fminf((float)column + 1, to) - fmaxf((float)column, from);
        sum += isnan(row[column]) ? 0 : weight * row[column];
        weights += isnan(row[column]) ? 0 : weight;
    }
    return weights > 0 ? (float)(sum / weights) : NAN;
}
