#include "reduce/table.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/map.h"
#include "trace/model.h"

/* What an arena may add to each allocation. */
enum { PADDING_BYTES = 16 };

const char *rs_column_unit(rs_column_type type)
{
    switch (type) {
    case RS_COLUMN_TIME:
    case RS_COLUMN_INSTANT:
        return "s";
    case RS_COLUMN_BYTES:
    case RS_COLUMN_SIZE:
        return "B";
    case RS_COLUMN_RATE:
        return "1/s";
    case RS_COLUMN_BANDWIDTH:
        return "B/s";
    default:
        return "";
    }
}

void rs_table_add_columns(rs_table *table, const rs_column *columns, size_t count)
{
    for (size_t column = 0; column < count; column++)
        RS_ARRAY_PUSH(table->columns, columns[column]);
}

void rs_table_copy_heading(rs_table *table, const rs_table *other)
{
    table->name = other->name ? rs_arena_text(&table->names, other->name, strlen(other->name)) : NULL;
    for (size_t index = 0; index < other->columns.count; index++) {
        rs_column column = other->columns.items[index];
        column.name = rs_arena_text(&table->names, column.name, strlen(column.name));
        RS_ARRAY_PUSH(table->columns, column);
    }
}

size_t rs_table_column(const rs_table *table, const char *name)
{
    for (size_t index = 0; index < table->columns.count; index++)
        if (strcmp(table->columns.items[index].name, name) == 0)
            return index;
    return RS_NO_COLUMN;
}

uint64_t rs_table_size(const rs_table *table)
{
    return table->values.count * sizeof(rs_value) + table->text_bytes;
}

static void *copy_bytes(rs_table *table, const void *bytes, size_t size)
{
    table->text_bytes += size + PADDING_BYTES;
    return size > 0 ? memcpy(rs_arena_allocate(&table->texts, size, 1), bytes, size) : NULL;
}

static const rs_rank_list *copy_list(rs_table *table, const rs_rank_list *list)
{
    rs_rank_list copy = {list->count, copy_bytes(table, list->items, list->count * sizeof *list->items)};
    return copy_bytes(table, &copy, sizeof copy);
}

void rs_table_add_row(rs_table *table, const rs_value *values)
{
    for (size_t column = 0; column < table->columns.count; column++) {
        rs_value value = values[column];
        if (table->columns.items[column].type == RS_COLUMN_TEXT)
            value.text = copy_bytes(table, value.text, strlen(value.text) + 1);
        else if (table->columns.items[column].type == RS_COLUMN_RANKS)
            value.ranks = copy_list(table, value.ranks);
        RS_ARRAY_PUSH(table->values, value);
    }
    table->row_count++;
}

rs_value rs_table_get(const rs_table *table, size_t row, const char *column)
{
    size_t index = rs_table_column(table, column);
    assert(index != RS_NO_COLUMN && row < table->row_count);
    return rs_table_row(table, row)[index];
}

double rs_value_number(rs_column_type type, rs_value value)
{
    assert(rs_column_is_number(type));
    if (!rs_column_is_whole(type))
        return value.number;
    return value.integer == RS_NO_INTEGER ? NAN : (double)value.integer;
}

rs_value rs_value_of(rs_column_type type, double number)
{
    static const rs_rank_list no_ranks = {0};
    if (!rs_column_is_number(type))
        return type == RS_COLUMN_TEXT ? (rs_value){.text = ""} : (rs_value){.ranks = &no_ranks};
    if (rs_column_is_whole(type))
        return (rs_value){.integer = fabs(number) < (double)INT64_MAX ? llround(number) : RS_NO_INTEGER};
    return (rs_value){.number = number};
}

bool rs_value_is_missing(rs_column_type type, rs_value value)
{
    return rs_column_is_number(type) && isnan(rs_value_number(type, value));
}

static int compare_lists(const rs_rank_list *one, const rs_rank_list *other)
{
    for (size_t index = 0; index < RS_MIN(one->count, other->count); index++)
        if (one->items[index] != other->items[index])
            return RS_COMPARE(one->items[index], other->items[index]);
    return RS_COMPARE(one->count, other->count);
}

int rs_value_compare(rs_column_type type, rs_value one, rs_value other)
{
    if (!rs_column_is_number(type))
        return type == RS_COLUMN_TEXT ? strcmp(one.text, other.text) : compare_lists(one.ranks, other.ranks);
    int missing = rs_value_is_missing(type, one) - rs_value_is_missing(type, other);
    if (missing)
        return missing;
    return rs_column_is_whole(type) ? RS_COMPARE(one.integer, other.integer) : RS_COMPARE(one.number, other.number);
}

uint64_t rs_value_hash(uint64_t hash, rs_column_type type, rs_value value)
{
    if (type == RS_COLUMN_TEXT)
        return rs_hash_text(hash, value.text);
    if (type == RS_COLUMN_RANKS) {
        for (size_t index = 0; index < value.ranks->count; index++)
            hash = rs_hash_mix(hash, value.ranks->items[index]);
        return hash;
    }
    /* Zero and NAN each have several bit patterns. */
    return rs_hash_mix(hash, fabs(rs_value_number(type, value)) > 0 ? (uint64_t)value.integer : 0);
}

bool rs_nanoseconds(double seconds, rs_time *time)
{
    bool fits = fabs(seconds) <= rs_seconds(RS_TIME_LIMIT);
    *time = fits ? llround(seconds * (double)RS_SECOND) : 0;
    return fits;
}

rs_rank_label rs_label_ranks(const rs_rank_list *ranks)
{
    enum { ROOM_FOR_THE_REST = 40 };
    rs_rank_label label = {""};
    size_t length = 0;
    size_t done = 0;
    while (done < ranks->count && length + ROOM_FOR_THE_REST < sizeof label.text) {
        const uint32_t *first = ranks->items + done;
        size_t run = 1;
        while (done + run < ranks->count && first[run] == *first + run)
            run++;
        run = run > 2 ? run : 1;
        length += (size_t)snprintf(label.text + length, sizeof label.text - length, run > 1 ? "%s%u-%u" : "%s%u",
                                   done ? ", " : "", *first, first[run - 1]);
        done += run;
    }
    if (done < ranks->count)
        snprintf(label.text + length, sizeof label.text - length, " and %zu more", ranks->count - done);
    return label;
}

bool rs_table_gather(void *context, const rs_table *rows, rs_error *error)
{
    rs_table *table = context;
    if (table->columns.count == 0)
        rs_table_copy_heading(table, rows);
    for (size_t row = 0; row < rows->row_count; row++)
        rs_table_add_row(table, rs_table_row(rows, row));
    return true;
}

void rs_table_clear(rs_table *table)
{
    table->values.count = 0;
    table->row_count = 0;
    table->text_bytes = 0;
    rs_arena_release(&table->texts);
}

void rs_table_release(rs_table *table)
{
    rs_table_clear(table);
    RS_ARRAY_RELEASE(table->values);
    RS_ARRAY_RELEASE(table->columns);
    rs_arena_release(&table->names);
}
