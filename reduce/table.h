/* A table that describes itself: what every module makes, and what text, JSON, CSV and the panels are written from. */
#pragma once

#include "base/memory.h"
#include "base/units.h"

typedef enum rs_column_type {
    RS_COLUMN_TEXT,
    RS_COLUMN_ID,        /* a rank or a tag, in `integer` */
    RS_COLUMN_COUNT,     /* in `integer` */
    RS_COLUMN_BYTES,     /* in `integer` */
    RS_COLUMN_TIME,      /* seconds, in `number` */
    RS_COLUMN_INSTANT,   /* seconds since the first event, in `number` */
    RS_COLUMN_SHARE,     /* 0 to 1, in `number` */
    RS_COLUMN_NUMBER,    /* any other quantity, in `number` */
    RS_COLUMN_RANKS,     /* in `ranks` */
    RS_COLUMN_TRUTH,     /* 0 or 1, in `integer` */
    RS_COLUMN_SIZE,      /* bytes that need not be whole, such as a mean, in `number` */
    RS_COLUMN_RATE,      /* a second, in `number` */
    RS_COLUMN_BANDWIDTH, /* bytes a second, in `number` */
} rs_column_type;

/* Whether it is held in `integer`. */
static inline bool rs_column_is_whole(rs_column_type type)
{
    return type == RS_COLUMN_ID || type == RS_COLUMN_COUNT || type == RS_COLUMN_BYTES || type == RS_COLUMN_TRUTH;
}

static inline bool rs_column_is_number(rs_column_type type)
{
    return type != RS_COLUMN_TEXT && type != RS_COLUMN_RANKS;
}

/* "s", "B", "1/s", "B/s", or empty. */
const char *rs_column_unit(rs_column_type type);

typedef struct rs_column {
    const char *name;
    rs_column_type type;
} rs_column;

typedef struct rs_rank_list {
    size_t count;
    const uint32_t *items;
} rs_rank_list;

#define RS_NO_INTEGER INT64_MIN
#define RS_NO_COLUMN SIZE_MAX

/* A number that has no value, such as a ratio of nothing, is NAN or RS_NO_INTEGER. */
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
    size_t text_bytes;
    rs_arena names;
} rs_table;

/* The names must outlive the table. */
void rs_table_add_columns(rs_table *table, const rs_column *columns, size_t count);

/* Gives a table without columns the name and the columns of another, which it may outlive. */
void rs_table_copy_heading(rs_table *table, const rs_table *other);

/* RS_NO_COLUMN if there is none of that name. */
size_t rs_table_column(const rs_table *table, const char *name);

/* About the bytes that its rows take. */
uint64_t rs_table_size(const rs_table *table);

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

/* The reverse. Text and lists come out empty. */
rs_value rs_value_of(rs_column_type type, double number);

bool rs_value_is_missing(rs_column_type type, rs_value value);

/* Texts compare by their bytes, and a missing number comes last. Equal values fold alike into a hash. */
int rs_value_compare(rs_column_type type, rs_value one, rs_value other);
uint64_t rs_value_hash(uint64_t hash, rs_column_type type, rs_value value);

/* False if the seconds have no value, or are more than any trace can last. */
bool rs_nanoseconds(double seconds, rs_time *time);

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
