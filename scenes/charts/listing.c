#include "scenes/charts/listing.h"

#include <math.h>
#include <string.h>

#include "base/map.h"
#include "scenes/describe.h"

enum { LINE_POINTS = 19, GAP_POINTS = 12, NARROWEST_TEXT_POINTS = 96, MOST_COLUMNS = 32 };

static int compare_rows(const void *left, const void *right, void *context)
{
    const rs_listing *listing = context;
    uint32_t one = *(const uint32_t *)left;
    uint32_t other = *(const uint32_t *)right;
    rs_column_type type = listing->table->columns.items[listing->sorted].type;
    rs_value first = rs_table_row(listing->table, one)[listing->sorted];
    rs_value second = rs_table_row(listing->table, other)[listing->sorted];
    int order = rs_value_compare(type, first, second);
    if (listing->falling && !rs_value_is_missing(type, first) && !rs_value_is_missing(type, second))
        order = -order;
    return order != 0 ? order : RS_COMPARE(one, other);
}

void rs_listing_sort(rs_listing *listing, const rs_table *table, const char *sort)
{
    listing->table = table;
    listing->headings.count = 0;
    if (!table)
        return;
    listing->falling = *sort == '-';
    listing->sorted = rs_table_column(table, sort + listing->falling);
    uint64_t stamp = rs_hash_mix(rs_hash_mix(table->row_count, listing->sorted), listing->falling);
    for (size_t row = 0; listing->sorted != RS_NO_COLUMN && row < table->row_count; row++)
        stamp =
            rs_value_hash(stamp, table->columns.items[listing->sorted].type, rs_table_row(table, row)[listing->sorted]);
    if (stamp == listing->stamp && listing->order.count == table->row_count)
        return;
    listing->stamp = stamp;
    listing->order.count = 0;
    for (uint32_t row = 0; row < table->row_count; row++)
        RS_ARRAY_PUSH(listing->order, row);
    if (listing->sorted != RS_NO_COLUMN && table->row_count > 0)
        qsort_r(listing->order.items, listing->order.count, sizeof *listing->order.items, compare_rows, listing);
}

static const char *cell_text(rs_canvas *canvas, const rs_table *table, size_t row, size_t column)
{
    rs_column_type type = table->columns.items[column].type;
    rs_value value = rs_table_row(table, row)[column];
    return type == RS_COLUMN_TEXT ? value.text
                                  : rs_arena_format(&canvas->texts, "%s", rs_label_value(type, value).text);
}

static const char *heading_text(const rs_listing *listing, rs_canvas *canvas, size_t column)
{
    char *heading = rs_column_heading(&listing->table->columns.items[column]);
    for (char *joint = strchr(heading, '_'); joint; joint = strchr(joint, '_'))
        *joint = ' ';
    const char *arrow = listing->falling ? " ↓" : " ↑";
    const char *text = rs_arena_format(&canvas->texts, "%s%s", heading, column == listing->sorted ? arrow : "");
    free(heading);
    return text;
}

typedef struct columns {
    size_t count;
    float widths[MOST_COLUMNS]; /* with the gap */
} columns;

static float natural_width(const rs_listing *listing, rs_canvas *canvas, size_t column, rs_positions lines)
{
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    float width = rs_canvas_measure(canvas, heading_text(listing, canvas, column), style);
    for (uint32_t line = lines.first; line < lines.first + lines.count; line++)
        width = fmaxf(width, rs_canvas_measure(
                                 canvas, cell_text(canvas, listing->table, listing->order.items[line], column), style));
    return ceilf(width) + rs_canvas_pixels(canvas, GAP_POINTS);
}

/* Texts shrink before a column is left out, and get back what room remains. */
static columns fit_columns(const rs_listing *listing, rs_canvas *canvas, rs_positions lines, float room)
{
    const rs_table *table = listing->table;
    columns fitted = {0};
    float wanted[MOST_COLUMNS];
    for (size_t column = 0; column < RS_MIN(table->columns.count, MOST_COLUMNS); column++) {
        float width = wanted[column] = natural_width(listing, canvas, column, lines);
        if (!rs_column_is_number(table->columns.items[column].type))
            width = fminf(width, rs_canvas_pixels(canvas, NARROWEST_TEXT_POINTS));
        if (width > room && column > 0)
            break;
        fitted.widths[fitted.count++] = width;
        room -= width;
    }
    for (size_t column = 0; column < fitted.count; column++) {
        float more = fminf(wanted[column] - fitted.widths[column], fmaxf(room, 0));
        fitted.widths[column] += more;
        room -= more;
    }
    for (size_t column = 0; column < fitted.count; column++)
        fitted.widths[column] += floorf(fmaxf(room, 0) / (float)fitted.count);
    return fitted;
}

static void write_cell(rs_canvas *canvas, rs_box box, rs_column_type type, const char *text, rs_color color)
{
    box = rs_box_inset(box, rs_canvas_pixels(canvas, GAP_POINTS) / 2, 0);
    bool number = rs_column_is_number(type);
    text = rs_canvas_fit(canvas, text, rs_canvas_type(canvas, RS_TEXT_SMALL), rs_box_width(box) + 1);
    rs_canvas_write(canvas, text, (rs_point){number ? box.right : box.left, rs_box_middle(box).y}, number ? 1 : 0,
                    RS_TEXT_SMALL, color);
}

static void draw_headings(rs_listing *listing, rs_canvas *canvas, const columns *fitted, rs_box line)
{
    rs_canvas_box(canvas, (rs_box){line.left, line.bottom - rs_canvas_pixels(canvas, 1), line.right, line.bottom},
                  canvas->palette->rule);
    for (size_t index = 0; index < fitted->count; index++) {
        const rs_column *column = &listing->table->columns.items[index];
        rs_listing_heading heading = {rs_box_cut_left(&line, fitted->widths[index])};
        bool sorted = index == listing->sorted;
        bool falling = sorted ? !listing->falling : rs_column_is_number(column->type) && column->type != RS_COLUMN_ID;
        snprintf(heading.sort.text, sizeof heading.sort.text, "%s%s", falling ? "-" : "", column->name);
        RS_ARRAY_PUSH(listing->headings, heading);
        write_cell(canvas, heading.box, column->type, heading_text(listing, canvas, index),
                   sorted ? canvas->palette->accent : canvas->palette->faint_text);
    }
}

/* Its tooltip has the columns that do not fit, and a click does what it does on that region or rank in a chart. */
static void add_figure(rs_plot *plot, const rs_table *table, size_t row, size_t shown_columns, rs_box line)
{
    rs_figure *figure = rs_plot_figure(plot, line, cell_text(plot->canvas, table, row, 0), (rs_color){0});
    size_t first = shown_columns < table->columns.count ? shown_columns : 1;
    for (size_t column = first; column < RS_MIN(table->columns.count, first + RS_PICK_NOTES); column++) {
        char *heading = rs_column_heading(&table->columns.items[column]);
        rs_pick_note(&figure->pick, heading, cell_text(plot->canvas, table, row, column));
        free(heading);
    }
    size_t region = rs_table_column(table, "region");
    size_t rank = rs_table_column(table, "rank");
    const rs_chart *chart = plot->shot->view->scene->chart;
    if (chart->terms)
        figure->terms = chart->terms(plot, table, row);
    else if (region != RS_NO_COLUMN && table->columns.items[region].type == RS_COLUMN_TEXT)
        figure->terms = rs_plot_region_term(plot, rs_table_row(table, row)[region].text);
    else if (rank != RS_NO_COLUMN && table->columns.items[rank].type == RS_COLUMN_ID)
        figure->rank = (uint32_t)RS_MIN((uint64_t)rs_table_row(table, row)[rank].integer, RS_NONE);
}

void rs_listing_draw(rs_listing *listing, rs_plot *plot, rs_box area)
{
    rs_canvas *canvas = plot->canvas;
    const rs_table *table = listing->table;
    float height = rs_canvas_pixels(canvas, LINE_POINTS);
    rs_box head = rs_box_cut_top(&area, height);
    rs_positions lines = rs_plot_lines(plot, &area, table->row_count, height);
    columns fitted = fit_columns(listing, canvas, lines, rs_box_width(area));
    draw_headings(listing, canvas, &fitted, head);
    for (uint32_t number = lines.first; number < lines.first + lines.count; number++) {
        rs_box line = rs_box_cut_top(&area, height);
        size_t row = listing->order.items[number];
        if (number % 2 == 1)
            rs_canvas_box(canvas, line, rs_color_faded(canvas->palette->text, 0.04F));
        add_figure(plot, table, row, fitted.count, line);
        for (size_t column = 0; column < fitted.count; column++)
            write_cell(canvas, rs_box_cut_left(&line, fitted.widths[column]), table->columns.items[column].type,
                       cell_text(canvas, table, row, column), canvas->palette->text);
    }
}

bool rs_listing_input(const rs_listing *listing, rs_view *view, const rs_input *input)
{
    bool clicked = input->kind == RS_INPUT_CLICK || input->kind == RS_INPUT_DOUBLE_CLICK;
    for (size_t index = 0; clicked && index < listing->headings.count; index++) {
        if (rs_box_holds(listing->headings.items[index].box, input->x, input->y)) {
            rs_chart_set(view, "sort", listing->headings.items[index].sort.text);
            rs_chart_set(view, "scroll", "");
            return true;
        }
    }
    return false;
}

void rs_listing_release(rs_listing *listing)
{
    RS_ARRAY_RELEASE(listing->order);
    RS_ARRAY_RELEASE(listing->headings);
}
