#include <string.h>

#include "reduce/module.h"
#include "reduce/remote/payloads.h"

enum { MOST_COLUMNS = 1 << 16 };

static void code_heading(rs_codec *codec, rs_table *table)
{
    const char *name = rs_code_text(codec, table->name, &table->names);
    size_t count = rs_code_count(codec, table->columns.count, MOST_COLUMNS);
    for (size_t index = 0; index < count; index++) {
        rs_column column = codec->reads ? (rs_column){0} : table->columns.items[index];
        column.name = rs_code_text(codec, column.name, &table->names);
        RS_CODE_UP_TO(codec, column.type, RS_COLUMN_BANDWIDTH);
        if (codec->reads)
            rs_table_add_columns(table, &column, 1);
    }
    if (codec->reads)
        table->name = name;
}

/* Those who read a module's table take its columns for granted. */
static bool has_columns_of(const rs_table *table, const rs_query *query)
{
    const rs_module *module = query->kind == RS_QUERY_MODULE ? rs_module_find(query->module, &(rs_error){0}) : NULL;
    rs_table known = {0};
    if (module)
        module->describe(&(rs_reduction){.option = query->option}, &known);
    bool has = true;
    for (size_t index = 0; has && index < known.columns.count; index++) {
        const rs_column *column = &known.columns.items[index];
        size_t place = rs_table_column(table, column->name);
        has = place != RS_NO_COLUMN && table->columns.items[place].type == column->type;
    }
    rs_table_release(&known);
    return has;
}

static const rs_rank_list *code_list(rs_codec *codec, const rs_rank_list *list, rs_arena *arena)
{
    size_t count = rs_code_count(codec, list ? list->count : 0, RS_RANK_LIMIT);
    if (list) {
        for (size_t index = 0; index < count; index++)
            rs_code_index(codec, list->items[index], codec->trace->rank_count);
        return list;
    }
    uint32_t *ranks = RS_ARENA_NEW(arena, uint32_t, count);
    for (size_t index = 0; index < count; index++)
        RS_CODE_RANK(codec, ranks[index]);
    rs_rank_list *read = RS_ARENA_NEW(arena, rs_rank_list, 1);
    *read = (rs_rank_list){count, ranks};
    return read;
}

static rs_value code_value(rs_codec *codec, rs_column_type type, rs_value value, rs_arena *arena)
{
    if (type == RS_COLUMN_TEXT)
        return (rs_value){.text = rs_code_text(codec, value.text, arena)};
    if (type == RS_COLUMN_RANKS)
        return (rs_value){.ranks = code_list(codec, value.ranks, arena)};
    if (rs_column_is_whole(type))
        return (rs_value){.integer = rs_code_signed(codec, value.integer)};
    return (rs_value){.number = rs_code_real(codec, value.number)};
}

/* Column by column, since like values compress better. */
void rs_code_table(rs_codec *codec, rs_table *table, const rs_query *query)
{
    code_heading(codec, table);
    size_t width = table->columns.count;
    size_t count = rs_code_count(codec, table->values.count, width ? SIZE_MAX : 0);
    if (codec->reads && rs_codec_require(codec, has_columns_of(table, query) && count % RS_MAX(width, 1) == 0)) {
        table->values.items = RS_NEW(rs_value, count);
        table->values.count = table->values.capacity = count;
        table->row_count = count / RS_MAX(width, 1);
    }
    for (size_t column = 0; column < width; column++) {
        for (size_t index = column; index < count && !codec->failed; index += width) {
            rs_value value =
                code_value(codec, table->columns.items[column].type, table->values.items[index], &table->texts);
            if (codec->reads)
                table->values.items[index] = value;
        }
    }
}
