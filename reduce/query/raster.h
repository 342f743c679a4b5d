/* Lays values that belong to ranks and times on the grid of an RS_QUERY_METRIC. */
#pragma once

#include "reduce/flow/operators/metric.h"
#include "reduce/query/query.h"

typedef struct rs_datum {
    rs_window time; /* empty for an instant */
    uint32_t rank;
    float value;
} rs_datum;

/* The columns of a table of data. All but the value may be RS_NO_COLUMN. */
typedef struct rs_datum_columns {
    size_t rank;
    size_t time;
    size_t duration;
    size_t value;
} rs_datum_columns;

rs_datum_columns rs_datum_columns_of(const rs_table *table);

/* False if one of the parts has no value. A part that the table lacks is 0. */
bool rs_datum_read(rs_datum *datum, const rs_table *table, size_t row, const rs_datum_columns *columns);

typedef struct rs_raster {
    rs_window window;
    uint32_t rows;
    uint32_t columns;
    rs_combining combining;
    struct rs_raster_cell *cells;
} rs_raster;

void rs_raster_init(rs_raster *raster, rs_window window, uint32_t rows, uint32_t columns, rs_combining combining);
void rs_raster_add(rs_raster *raster, uint32_t row, const rs_datum *datum);

/* NAN where nothing was added. */
float rs_raster_value(const rs_raster *raster, uint32_t row, uint32_t column);
void rs_raster_release(rs_raster *raster);
