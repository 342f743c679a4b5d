#include "reduce/table.h"

#include <assert.h>
#include <string.h>

void rs_table_add_columns(rs_table *table, const rs_column *columns, size_t count)
{
    for (size_t column = 0; column < count; column++)
        RS_ARRAY_PUSH(table->columns, columns[column]);
}

void rs_table_add_row(rs_table *table, const rs_value *values)
{
    for (size_t column = 0; column < table->columns.count; column++) {
        rs_value value = values[column];
        if (table->columns.items[column].type == RS_COLUMN_TEXT)
            value.text = rs_arena_text(&table->texts, value.text, strlen(value.text));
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
