#include "app/lessons/site/targets.h"

#include <math.h>

static const float CELL_POINTS = 3;

typedef struct patch {
    uint32_t value;
    uint32_t left;
    uint32_t top;
    uint32_t width;
    uint32_t height;
} patch;

typedef RS_ARRAY(patch) patch_list;

typedef struct survey {
    uint32_t columns;
    uint32_t rows;
    uint32_t *values; /* RS_NONE where there is nothing to pick */
    bool *on_line;
} survey;

rs_time rs_moment_at(rs_window window, size_t moment)
{
    return window.from + llround(((double)moment + 0.5) / RS_MOMENTS * (double)(window.to - window.from));
}

static uint32_t value_of(const rs_pick *pick, rs_window window, rs_target_kind kind)
{
    if (pick->kind == RS_PICK_NOTHING || pick->kind == RS_PICK_FIGURE)
        return RS_NONE;
    if (kind == RS_TARGET_RANK)
        return pick->rank;
    bool is_timeless = pick->kind == RS_PICK_RANK && pick->window.from <= window.from && pick->window.to >= window.to;
    double share = (double)(pick->time - window.from) / (double)(window.to - window.from);
    return is_timeless ? RS_NONE : (uint32_t)RS_CLAMP(share * RS_MOMENTS, 0, RS_MOMENTS - 1);
}

/* A line picks its sender and its start wherever it is met. Whoever clicks there means what lies beneath. */
static bool is_line(const rs_pick *pick)
{
    return pick->kind == RS_PICK_MESSAGE || pick->kind == RS_PICK_BUNDLE || pick->kind == RS_PICK_COLLECTIVE;
}

/* Carries what is picked beside a line on across it, along cells that are `stride` apart. */
static void bridge_lines(survey *cells, size_t first, ptrdiff_t stride, uint32_t count)
{
    uint32_t *value = &cells->values[first];
    bool *on_line = &cells->on_line[first];
    for (ptrdiff_t place = stride; place != stride * count; place += stride)
        if (on_line[place] && !on_line[place - stride] && value[place - stride] != RS_NONE) {
            value[place] = value[place - stride];
            on_line[place] = false;
        }
}

static survey survey_picture(const rs_tableau *tableau, const rs_frame *frame, rs_window window, rs_target_kind kind)
{
    uint32_t columns = (uint32_t)((float)frame->width / (CELL_POINTS * frame->scale));
    uint32_t rows = (uint32_t)((float)frame->height / (CELL_POINTS * frame->scale));
    size_t count = (size_t)columns * rows;
    survey made = {columns, rows, RS_NEW(uint32_t, count), RS_NEW(bool, count)};
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++) {
            rs_pick pick = rs_tableau_pick(tableau, ((float)column + 0.5F) * (float)frame->width / (float)columns,
                                           ((float)row + 0.5F) * (float)frame->height / (float)rows);
            made.values[row * columns + column] = value_of(&pick, window, kind);
            made.on_line[row * columns + column] = is_line(&pick);
        }
    for (size_t row = 0; kind == RS_TARGET_RANK && row < rows; row++)
        bridge_lines(&made, row * columns, 1, columns);
    for (size_t column = 0; kind == RS_TARGET_MOMENT && column < columns; column++) {
        bridge_lines(&made, column, columns, rows);
        bridge_lines(&made, count - columns + column, -(ptrdiff_t)columns, rows);
    }
    return made;
}

static bool is_even(const uint32_t *values, uint32_t count, uint32_t value)
{
    for (uint32_t index = 0; index < count; index++)
        if (values[index] != value)
            return false;
    return true;
}

/* Takes a rectangle of one value out of the survey: as wide as it can be, and then as tall. */
static patch take_patch(survey *cells, uint32_t left, uint32_t top)
{
    uint32_t *row = &cells->values[(size_t)top * cells->columns + left];
    patch taken = {*row, left, top};
    while (left + taken.width < cells->columns && row[taken.width] == taken.value)
        taken.width++;
    for (; top + taken.height < cells->rows; taken.height++) {
        uint32_t *part = row + (size_t)taken.height * cells->columns;
        if (!is_even(part, taken.width, taken.value))
            break;
        for (uint32_t index = 0; index < taken.width; index++)
            part[index] = RS_NONE;
    }
    return taken;
}

static int compare_patches(const void *one, const void *other)
{
    uint32_t first = ((const patch *)one)->value;
    uint32_t second = ((const patch *)other)->value;
    return (first > second) - (first < second);
}

void rs_targets_write(FILE *page, const rs_tableau *tableau, const rs_frame *frame, rs_window window,
                      rs_target_kind kind, const char *class_name)
{
    survey cells = survey_picture(tableau, frame, window, kind);
    patch_list patches = {0};
    for (uint32_t top = 0; top < cells.rows; top++)
        for (uint32_t left = 0; left < cells.columns; left++)
            if (cells.values[(size_t)top * cells.columns + left] != RS_NONE)
                RS_ARRAY_PUSH(patches, take_patch(&cells, left, top));
    RS_ARRAY_SORT(patches, compare_patches);
    fprintf(page, "<svg class=\"targets %s\" viewBox=\"0 0 %u %u\" preserveAspectRatio=none aria-hidden=true>",
            class_name, cells.columns, cells.rows);
    for (size_t index = 0; index < patches.count; index++) {
        const patch *each = &patches.items[index];
        if (index == 0 || each[-1].value != each->value)
            fprintf(page, "<path data-value=%u d=\"", each->value);
        fprintf(page, "M%u %uh%uv%uh-%uz", each->left, each->top, each->width, each->height, each->width);
        if (index + 1 == patches.count || each[1].value != each->value)
            fputs("\"/>\n", page);
    }
    fputs("</svg>", page);
    RS_ARRAY_RELEASE(patches);
    free(cells.values);
    free(cells.on_line);
}
