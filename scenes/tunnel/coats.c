/* What the wall shows: the states or a metric as colour, and a metric as relief. */
#include <string.h>

#include "base/map.h"
#include "scenes/mosaic.h"
#include "scenes/sifting.h"
#include "scenes/ticks.h"
#include "scenes/tunnel/tunnel.h"

/* Columns are for each unit of the sight, and halve evenly down to the lining's last copy. */
enum { ROWS = 256, ROWS_CLOSE_UP = 1024, COLUMNS = 128, COLUMNS_OF_MANY_RANKS = 64, MANY_RANKS = 1024 };
enum { COLOR_COLUMNS = 16, RELIEF_ROWS = 64, RELIEF_COLUMNS = 2 };

static const float CLOSE_UP = 1.5F; /* the camera's closeness */

static rs_query grid_of(const rs_tunnel *tunnel, uint32_t rows, uint32_t columns_a_unit)
{
    return rs_grid_query(tunnel->trace.ranks, tunnel->shown, tunnel->sight.stock, rows,
                         rs_sight_columns(&tunnel->sight, columns_a_unit));
}

static void ask_coat(rs_coat *coat, const rs_shot *shot, rs_channel channel, rs_query grid)
{
    const rs_binding *binding = shot->view->bound[channel];
    rs_query query = binding ? rs_binding_query(binding, grid, shot->view->bounds) : grid;
    const rs_answer *answer = binding ? rs_shot_ask_metric(shot, "tunnel metric", channel, channel, &query) : NULL;
    if (answer && answer->serial != coat->serial) {
        coat->query = answer->query;
        coat->scale = answer->scale;
        /* A round top, which the next stock is likely to share. */
        if (coat->scale.high > 0)
            coat->scale.high = rs_round_step(coat->scale.high);
        coat->values.count = (size_t)answer->query.rows * answer->query.columns;
        RS_ARRAY_RESERVE(coat->values, coat->values.count);
        for (size_t index = 0; index < coat->values.count; index++)
            coat->values.items[index] = rs_answer_shown_value(answer, index);
    }
    coat->serial = answer ? answer->serial : 0;
}

static float column_at(const rs_query *query, rs_time time)
{
    return (float)((double)(time - query->window.from) / (double)(query->window.to - query->window.from) *
                   query->columns);
}

/* The nearest cell. */
static float value_at(const rs_coat *coat, float row, float column)
{
    const rs_query *query = &coat->query;
    return coat->values.items[(size_t)RS_CLAMP(row, 0, (float)query->rows - 1) * query->columns +
                              (size_t)RS_CLAMP(column, 0, (float)query->columns - 1)];
}

float rs_coat_value(const rs_coat *coat, uint32_t position, rs_time time)
{
    float row = ((float)position - (float)coat->query.first) / (float)rs_query_ranks_a_row(&coat->query);
    return value_at(coat, row, column_at(&coat->query, time));
}

float rs_coat_share(const rs_coat *coat, float position, rs_time time)
{
    float row = (position - (float)coat->query.first) / (float)rs_query_ranks_a_row(&coat->query) - 0.5F;
    float column = column_at(&coat->query, time) - 0.5F;
    float share = 0;
    for (int corner = 0; corner < 4; corner++) {
        vec2s cell = {{floorf(column) + (corner & 1 ? 1.0F : 0), floorf(row) + (corner & 2 ? 1.0F : 0)}};
        float weight = (1 - fabsf(column - cell.x)) * (1 - fabsf(row - cell.y));
        share += weight * fmaxf(rs_metric_share(&coat->scale, value_at(coat, cell.y, cell.x)), 0);
    }
    return share;
}

/* True if the lining is to be filled. */
static bool renew(rs_lining *lining, const rs_query *query, uint64_t stamp)
{
    if (lining->stamp == stamp)
        return false;
    lining->stamp = stamp;
    lining->query = *query;
    RS_ARRAY_RESERVE(lining->pixels, (size_t)2 * query->columns * query->rows);
    return true;
}

static rs_color *row_of(const rs_lining *lining, uint32_t row)
{
    return &lining->pixels.items[(size_t)2 * lining->query.columns * row];
}

static uint8_t mean_of(uint8_t one, uint8_t other)
{
    return (uint8_t)((one + other + 1) / 2);
}

/* Each copy follows the one that it halves, so one pass over the row makes them all. The `ground` gives way to what is
 * beside it, so that the little that a filter keeps shows from afar. It may be null. */
static void add_copies(rs_color *row, size_t columns, const rs_color *ground)
{
    for (size_t pair = 0; pair + 1 < columns; pair++) {
        rs_color one = row[2 * pair];
        rs_color other = row[2 * pair + 1];
        if (ground && memcmp(&one, ground, sizeof one) == 0)
            one = other;
        else if (ground && memcmp(&other, ground, sizeof other) == 0)
            other = one;
        row[columns + pair] = (rs_color){mean_of(one.red, other.red), mean_of(one.green, other.green),
                                         mean_of(one.blue, other.blue), UINT8_MAX};
    }
    row[2 * columns - 1] = row[2 * columns - 2];
}

static const rs_color *ground_of(const rs_shot *shot)
{
    return rs_view_mutes(shot->view) ? &shot->canvas->palette->muted : NULL;
}

static void line_with_metric(rs_lining *lining, const rs_coat *coat, const rs_shot *shot)
{
    const rs_query *query = &coat->query;
    if (!renew(lining, query, rs_hash_mix(rs_hash_mix(1, coat->serial), shot->view->theme)))
        return;
    const float *value = coat->values.items;
    for (uint32_t row = 0; row < query->rows; row++) {
        rs_color *pixels = row_of(lining, row);
        for (uint32_t column = 0; column < query->columns; column++)
            pixels[column] = rs_palette_ramp(shot->canvas->palette, rs_metric_share(&coat->scale, *value++));
        add_copies(pixels, query->columns, ground_of(shot));
    }
}

static void line_with_states(rs_lining *lining, const rs_shot *shot, rs_query grid)
{
    rs_painting painting = rs_mosaic_ask(shot->trace->asker, (rs_request){"tunnel wall", 0, grid}, shot->view);
    if (!painting.query || !renew(lining, painting.query, rs_hash_mix(2, painting.image.stamp)))
        return;
    size_t columns = painting.image.width;
    for (uint32_t row = 0; row < painting.image.height; row++) {
        memcpy(row_of(lining, row), &painting.image.pixels[row * columns], columns * sizeof(rs_color));
        add_copies(row_of(lining, row), columns, ground_of(shot));
    }
}

void rs_tunnel_ask_wall(rs_tunnel *tunnel, const rs_shot *shot)
{
    uint32_t rows = shot->view->camera_goal.closeness > CLOSE_UP ? ROWS_CLOSE_UP : ROWS;
    ask_coat(&tunnel->color, shot, RS_CHANNEL_COLOR, grid_of(tunnel, rows, COLOR_COLUMNS));
    ask_coat(&tunnel->relief, shot, RS_CHANNEL_HEIGHT, grid_of(tunnel, RELIEF_ROWS, RELIEF_COLUMNS));
    if (tunnel->color.serial)
        line_with_metric(&tunnel->lining, &tunnel->color, shot);
    else
        line_with_states(&tunnel->lining, shot,
                         grid_of(tunnel, rows, tunnel->shown.count > MANY_RANKS ? COLUMNS_OF_MANY_RANKS : COLUMNS));
}
