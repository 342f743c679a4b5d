#include "reduce/query/raster.h"

#include <float.h>
#include <math.h>

typedef struct rs_raster_cell {
    double amount;
    double weight;
} cell;

rs_datum_columns rs_datum_columns_of(const rs_table *table)
{
    return (rs_datum_columns){rs_table_column(table, "rank"), rs_table_column(table, "time_s"),
                              rs_table_column(table, "duration_s"), rs_table_column(table, "value")};
}

static double number_at(const rs_table *table, size_t row, size_t column)
{
    return column == RS_NO_COLUMN
               ? 0
               : rs_value_number(table->columns.items[column].type, rs_table_row(table, row)[column]);
}

bool rs_datum_read(rs_datum *datum, const rs_table *table, size_t row, const rs_datum_columns *columns)
{
    double rank = number_at(table, row, columns->rank);
    double value = number_at(table, row, columns->value);
    rs_time from;
    rs_time length;
    if (!(rank >= 0 && rank < RS_NONE && fabs(value) <= FLT_MAX) ||
        !rs_nanoseconds(number_at(table, row, columns->time), &from) ||
        !rs_nanoseconds(number_at(table, row, columns->duration), &length))
        return false;
    *datum = (rs_datum){{from, from + RS_MAX(length, 0)}, (uint32_t)rank, (float)value};
    return true;
}

void rs_raster_init(rs_raster *raster, rs_window window, uint32_t rows, uint32_t columns, rs_combining combining)
{
    *raster = (rs_raster){window, rows, columns, combining, RS_NEW(cell, (size_t)rows * columns)};
}

static void add_to_cell(cell *sum, rs_combining combining, double value, double overlap, double length)
{
    if (combining == RS_COMBINE_MEAN)
        sum->amount += value * overlap;
    else if (combining == RS_COMBINE_SUM)
        sum->amount += value * overlap / length;
    else if (sum->weight == 0 || (value > sum->amount) == (combining == RS_COMBINE_MAX))
        sum->amount = value;
    sum->weight += overlap;
}

void rs_raster_add(rs_raster *raster, uint32_t row, const rs_datum *datum)
{
    rs_window window = raster->window;
    /* An instant counts as a nanosecond. */
    rs_window time = {datum->time.from, RS_MAX(datum->time.to, datum->time.from + 1)};
    if (rs_window_overlap(window, time.from, time.to) == 0)
        return;
    rs_time offset = RS_MAX(time.from - window.from, 0);
    uint32_t column = (uint32_t)((rs_time_sum)offset * raster->columns / (window.to - window.from));
    for (rs_time from = rs_window_edge(window, column, raster->columns); column < raster->columns && from < time.to;
         column++) {
        rs_time to = rs_window_edge(window, column + 1, raster->columns);
        rs_time overlap = rs_window_overlap(time, from, to);
        if (overlap > 0)
            add_to_cell(&raster->cells[(size_t)row * raster->columns + column], raster->combining, datum->value,
                        (double)overlap, (double)(time.to - time.from));
        from = to;
    }
}

float rs_raster_value(const rs_raster *raster, uint32_t row, uint32_t column)
{
    const cell *sum = &raster->cells[(size_t)row * raster->columns + column];
    if (sum->weight == 0)
        return NAN;
    return (float)(raster->combining == RS_COMBINE_MEAN ? sum->amount / sum->weight : sum->amount);
}

void rs_raster_release(rs_raster *raster)
{
    free(raster->cells);
    *raster = (rs_raster){0};
}
