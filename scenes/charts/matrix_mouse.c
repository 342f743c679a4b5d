/* Where things are in the communication matrix, and what the mouse does with them. */
#include <math.h>

#include "scenes/charts/key.h"
#include "scenes/charts/matrix.h"
#include "scenes/describe.h"

enum { FEWEST_RANKS = 2, RANGE_SIZE = sizeof "4294967295-4294967295" };

typedef struct range_text {
    char text[RANGE_SIZE];
} range_text;

static uint32_t size_of(rs_rank_range range)
{
    return range.end - range.first;
}

static range_text text_of(rs_rank_range range)
{
    range_text made;
    if (size_of(range) == 1)
        snprintf(made.text, sizeof made.text, "%u", range.first);
    else
        snprintf(made.text, sizeof made.text, "%u-%u", range.first, range.end - 1);
    return made;
}

static rs_rank_range side_of(const char *options, const char *name, uint32_t rank_count)
{
    rs_rank_range side = rs_option_ranks(options, name, rank_count);
    return size_of(side) > 0 ? side : (rs_rank_range){0, rank_count};
}

rs_matrix_extent rs_matrix_extent_of(const char *options, uint32_t rank_count)
{
    return (rs_matrix_extent){side_of(options, "senders", rank_count), side_of(options, "receivers", rank_count)};
}

static rs_rank_range group_within(uint32_t first, uint32_t group, rs_rank_range side)
{
    return (rs_rank_range){RS_MAX(first, side.first), RS_MIN(first + group, side.end)};
}

rs_matrix_extent rs_matrix_cell_extent(const rs_matrix *matrix, const rs_matrix_cell *cell)
{
    return (rs_matrix_extent){group_within(cell->sender, matrix->group, matrix->answered.senders),
                              group_within(cell->receiver, matrix->group, matrix->answered.receivers)};
}

static float offset_of(uint32_t rank, rs_rank_range side, float length)
{
    return (float)round(((double)rank - side.first) / size_of(side) * length);
}

rs_box rs_matrix_box_of(const rs_matrix *matrix, rs_matrix_extent extent)
{
    rs_box box = matrix->box;
    return (rs_box){box.left + offset_of(extent.receivers.first, matrix->shown.receivers, rs_box_width(box)),
                    box.top + offset_of(extent.senders.first, matrix->shown.senders, rs_box_height(box)),
                    box.left + offset_of(extent.receivers.end, matrix->shown.receivers, rs_box_width(box)),
                    box.top + offset_of(extent.senders.end, matrix->shown.senders, rs_box_height(box))};
}

rs_matrix_terms rs_matrix_terms_of(rs_matrix_extent extent)
{
    rs_matrix_terms terms;
    snprintf(terms.text, sizeof terms.text, "sender=%s\nreceiver=%s\n", text_of(extent.senders).text,
             text_of(extent.receivers).text);
    return terms;
}

/* Null where nothing is sent. */
static const rs_matrix_cell *cell_at(const rs_matrix *matrix, float x, float y)
{
    for (size_t index = 0; rs_box_holds(matrix->box, x, y) && index < matrix->cells.count; index++)
        if (rs_box_holds(rs_matrix_box_of(matrix, rs_matrix_cell_extent(matrix, &matrix->cells.items[index])), x, y))
            return &matrix->cells.items[index];
    return NULL;
}

rs_pick rs_matrix_pick(const rs_plot *plot, float x, float y)
{
    static const rs_column notes[] = {{"Messages", RS_COLUMN_COUNT},
                                      {"Bytes", RS_COLUMN_BYTES},
                                      {"Time in flight", RS_COLUMN_TIME},
                                      {"Rate", RS_COLUMN_BANDWIDTH}};
    const rs_matrix *matrix = plot->state;
    const rs_matrix_cell *cell = cell_at(matrix, x, y);
    if (!cell)
        return (rs_pick){0};
    rs_matrix_extent extent = rs_matrix_cell_extent(matrix, cell);
    char title[RS_PICK_TITLE_SIZE];
    snprintf(title, sizeof title, "Rank%s %s to rank%s %s", rs_plural(size_of(extent.senders)),
             text_of(extent.senders).text, rs_plural(size_of(extent.receivers)), text_of(extent.receivers).text);
    rs_pick pick =
        rs_pick_of_part(title, rs_ramp_color(&matrix->ramp, matrix->palette, cell->measures[matrix->measure]));
    for (size_t note = 0; note < RS_COUNT(notes); note++)
        if (isfinite(cell->measures[note]))
            rs_pick_note(&pick, notes[note].name, rs_label_number(notes[note].type, cell->measures[note]).text);
    return pick;
}

static rs_rank_range placed(double first, double size, uint32_t rank_count)
{
    size = fmin(size, rank_count);
    uint32_t start = (uint32_t)RS_CLAMP(first, 0, rank_count - size);
    return (rs_rank_range){start, start + (uint32_t)size};
}

/* The rank at `pivot`, from 0 to 1 along the side, stays in place. */
static rs_rank_range zoomed(rs_rank_range side, double factor, double pivot, uint32_t rank_count)
{
    double size = size_of(side) / factor;
    size = fmax(factor > 1 ? floor(size) : ceil(size), FEWEST_RANKS);
    pivot = RS_CLAMP(pivot, 0, 1 - 1e-9);
    return placed(side.first + floor(pivot * size_of(side)) - floor(pivot * size), size, rank_count);
}

/* Counting from where the drag began lets moves of less than a rank add up. */
static rs_rank_range dragged(rs_rank_range side, float travelled, float moved, float length, uint32_t rank_count)
{
    double pitch = length / (double)size_of(side);
    return placed(side.first - round(travelled / pitch) + round((travelled - moved) / pitch), size_of(side),
                  rank_count);
}

static void show(rs_view *view, rs_matrix_extent extent, uint32_t rank_count)
{
    rs_chart_set(view, "senders", size_of(extent.senders) < rank_count ? text_of(extent.senders).text : "");
    rs_chart_set(view, "receivers", size_of(extent.receivers) < rank_count ? text_of(extent.receivers).text : "");
}

bool rs_matrix_input(const rs_plot *plot, rs_view *view, const rs_input *input, const rs_figure *figure)
{
    const rs_matrix *matrix = plot->state;
    uint32_t count = rs_source_summary(plot->trace.source)->rank_count;
    rs_matrix_extent extent = rs_matrix_extent_of(rs_board_options(&view->board, view->scene), count);
    const rs_matrix_cell *cell = cell_at(matrix, input->x, input->y);
    float width = fmaxf(rs_box_width(matrix->box), 1);
    float height = fmaxf(rs_box_height(matrix->box), 1);
    if (input->kind == RS_INPUT_WHEEL) {
        double factor = pow(RS_NOTCH_FACTOR * RS_NOTCH_FACTOR, input->notches);
        extent.senders = zoomed(extent.senders, factor, (input->y - matrix->box.top) / height, count);
        extent.receivers = zoomed(extent.receivers, factor, (input->x - matrix->box.left) / width, count);
    } else if (input->kind == RS_INPUT_DRAG) {
        extent.senders = dragged(extent.senders, input->y - input->pressed_y, input->moved_y, height, count);
        extent.receivers = dragged(extent.receivers, input->x - input->pressed_x, input->moved_x, width, count);
    } else if (input->kind == RS_INPUT_DOUBLE_CLICK) {
        extent = cell && matrix->group > 1 ? rs_matrix_cell_extent(matrix, cell) : rs_matrix_extent_of("", count);
    } else if (input->kind == RS_INPUT_CLICK && cell) {
        rs_chart_toggle_highlight(view, rs_matrix_terms_of(rs_matrix_cell_extent(matrix, cell)).text);
    }
    show(view, extent, count);
    return true;
}
