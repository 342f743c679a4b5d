#include "reduce/table.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

void rs_table_add_columns(rs_table *table, const rs_column *columns, size_t count)
{
    for (size_t column = 0; column < count; column++)
        RS_ARRAY_PUSH(table->columns, columns[column]);
}

static const rs_rank_list *copy_list(rs_arena *arena, const rs_rank_list *list)
{
    uint32_t *items = RS_ARENA_NEW(arena, uint32_t, list->count);
    if (list->count > 0)
        memcpy(items, list->items, list->count * sizeof *items);
    rs_rank_list *copy = RS_ARENA_NEW(arena, rs_rank_list, 1);
    *copy = (rs_rank_list){list->count, items};
    return copy;
}

void rs_table_add_row(rs_table *table, const rs_value *values)
{
    for (size_t column = 0; column < table->columns.count; column++) {
        rs_value value = values[column];
        if (table->columns.items[column].type == RS_COLUMN_TEXT)
            value.text = rs_arena_text(&table->texts, value.text, strlen(value.text));
        else if (table->columns.items[column].type == RS_COLUMN_RANKS)
            value.ranks = copy_list(&table->texts, value.ranks);
        RS_ARRAY_PUSH(table->values, value);
    }
    table->row_count++;
}

rs_value rs_table_get(const rs_table *table, size_t row, const char *column)
{
    size_t index = 0;
    while (index < table->columns.count && strcmp(table->columns.items[index].name, column) != 0)
        index++;
    assert(index < table->columns.count && row < table->row_count);
    return rs_table_row(table, row)[index];
}

double rs_value_number(rs_column_type type, rs_value value)
{
    assert(type != RS_COLUMN_TEXT && type != RS_COLUMN_RANKS);
    bool whole = type == RS_COLUMN_ID || type == RS_COLUMN_COUNT || type == RS_COLUMN_BYTES;
    return whole ? (double)value.integer : value.number;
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
    table->name = rows->name;
    if (table->columns.count == 0)
        rs_table_add_columns(table, rows->columns.items, rows->columns.count);
    for (size_t row = 0; row < rows->row_count; row++)
        rs_table_add_row(table, rs_table_row(rows, row));
    return true;
}

void rs_table_clear(rs_table *table)
{
    table->values.count = 0;
    table->row_count = 0;
    rs_arena_release(&table->texts);
}

void rs_table_release(rs_table *table)
{
    rs_table_clear(table);
    RS_ARRAY_RELEASE(table->values);
    RS_ARRAY_RELEASE(table->columns);
}
