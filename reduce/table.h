/* A table that describes itself: what every module makes, and what text, JSON, CSV and the panels are written from. */
#pragma once

#include "base/memory.h"
#include "base/units.h"

typedef enum rs_column_type {
    RS_COLUMN_TEXT,
    RS_COLUMN_ID,      /* a rank or a tag, in `integer` */
    RS_COLUMN_COUNT,   /* in `integer` */
    RS_COLUMN_BYTES,   /* in `integer` */
    RS_COLUMN_TIME,    /* seconds, in `number` */
    RS_COLUMN_INSTANT, /* seconds since the first event, in `number` */
    RS_COLUMN_SHARE,   /* 0 to 1, in `number` */
    RS_COLUMN_NUMBER,  /* any other quantity, in `number` */
    RS_COLUMN_RANKS,   /* in `ranks` */
} rs_column_type;

typedef struct rs_column {
    const char *name;
    rs_column_type type;
} rs_column;

typedef struct rs_rank_list {
    size_t count;
    const uint32_t *items;
} rs_rank_list;

/* A number that has no value, such as a ratio of nothing, is NAN. */
typedef union rs_value {
    const char *text;
    int64_t integer;
    double number;
    const rs_rank_list *ranks;
} rs_value;

typedef struct rs_table {
    const char *name;
    RS_ARRAY(rs_column) columns;
    RS_ARRAY(rs_value) values; /* row after row */
    size_t row_count;
    rs_arena texts;
} rs_table;

void rs_table_add_columns(rs_table *table, const rs_column *columns, size_t count);

/* Takes a value for each column, and copies the texts and lists. */
void rs_table_add_row(rs_table *table, const rs_value *values);

static inline const rs_value *rs_table_row(const rs_table *table, size_t row)
{
    return table->values.items + row * table->columns.count;
}

/* The value in the column of that name, which must exist. */
rs_value rs_table_get(const rs_table *table, size_t row, const char *column);

/* Every type but text and lists. */
double rs_value_number(rs_column_type type, rs_value value);

/* "3, 8-11, 20", in the list's order, ending in "and 5 more" where it would be too long. */
typedef struct rs_rank_label {
    char text[80];
} rs_rank_label;

rs_rank_label rs_label_ranks(const rs_rank_list *ranks);

/* Keeps the columns. */
void rs_table_clear(rs_table *table);
void rs_table_release(rs_table *table);

/* Takes a module's rows a part at a time. The table is valid during the call, and there is at least one call. */
typedef bool rs_rows_sink(void *context, const rs_table *rows, rs_error *error);

/* A sink that gathers all the rows in its context, an empty rs_table. */
rs_rows_sink rs_table_gather;
