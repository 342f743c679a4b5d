#include "reduce/flow/columns.h"

#include <string.h>

/* Without the blanks or backquotes around it. */
static char *bare_name(rs_arena *arena, const char *text, size_t length)
{
    for (; length > 0 && strchr(" \t`", *text); length--)
        text++;
    while (length > 0 && strchr(" \t`", text[length - 1]))
        length--;
    return rs_arena_text(arena, text, length);
}

bool rs_node_find_column(const rs_flow_node *node, const char *name, rs_file_line place, size_t *column,
                         rs_error *error)
{
    rs_choice choice = {.nearest.typed = name};
    for (*column = 0; *column < node->heading.columns.count; ++*column)
        if (rs_choice_offer(&choice, node->heading.columns.items[*column].name))
            return true;
    return rs_fail_choice(error, place, &choice, "'%s' has no column '%s'", node->heading.name, name);
}

/* Reads what follows the column's name, and returns where that ends. */
static size_t read_suffix(rs_selector *selector, const char *item, rs_selector_form form, rs_arena *arena)
{
    static const char *const directions[] = {" asc", " ascending", " desc", " descending"};
    const char *link = form == RS_SELECTOR_RENAMED ? " as " : "=";
    const char *found = form == RS_SELECTOR_RENAMED || form == RS_SELECTOR_PAIRED ? strcasestr(item, link) : NULL;
    if (found) {
        const char *rest = found + strlen(link);
        rest += *rest == '=';
        selector->other_name = bare_name(arena, rest, strlen(rest));
        return (size_t)(found - item);
    }
    selector->descending = form == RS_SELECTOR_FALLING;
    const char *last = form == RS_SELECTOR_RISING || form == RS_SELECTOR_FALLING ? strrchr(item, ' ') : NULL;
    for (size_t index = 0; last && index < RS_COUNT(directions); index++) {
        if (strcasecmp(last, directions[index]) == 0) {
            selector->descending = directions[index][1] == 'd';
            return (size_t)(last - item);
        }
    }
    return strlen(item);
}

bool rs_selectors_read(rs_selectors *selectors, const rs_flow_node *node, const char *key, rs_selector_form form,
                       rs_arena *arena, rs_error *error)
{
    *selectors = (rs_selectors){.place = node->section->place};
    if (!rs_stanza_find(node->section, key))
        return true;
    const rs_setting *setting = rs_stanza_need(node->section, key, error);
    if (!setting)
        return false;
    *selectors = (rs_selectors){RS_ARENA_NEW(arena, rs_selector, strlen(setting->value)), 0, setting->place};
    for (const char *list = setting->value; *list;) {
        size_t length = strcspn(list, ",");
        const char *item = bare_name(arena, list, length);
        rs_selector *selector = &selectors->items[selectors->count++];
        const char *name = bare_name(arena, item, read_suffix(selector, item, form, arena));
        if (!rs_node_find_column(node->inputs[0], name, setting->place, &selector->column, error))
            return false;
        selector->other_name = selector->other_name ? selector->other_name : name;
        list += length + (list[length] == ',');
    }
    return true;
}

const rs_selector *rs_selectors_find(const rs_selectors *selectors, size_t column)
{
    for (size_t index = 0; index < selectors->count; index++)
        if (selectors->items[index].column == column)
            return &selectors->items[index];
    return NULL;
}

bool rs_node_add_column(rs_flow_node *node, rs_column column, rs_file_line place, rs_error *error)
{
    char *safe = rs_text_safe(column.name);
    bool is_plain = *column.name && strcmp(safe, column.name) == 0 && !strpbrk(column.name, ",`");
    free(safe);
    if (!is_plain)
        return rs_fail_at(error, place,
                          "'%s' cannot name a column. Write UTF-8, without commas, backquotes and control characters",
                          column.name);
    if (rs_table_column(&node->heading, column.name) != RS_NO_COLUMN)
        return rs_fail_at(error, place, "[%s] would have two columns '%s'. Rename one of them", node->section->name,
                          column.name);
    rs_table_add_columns(&node->heading, &column, 1);
    return true;
}

void rs_node_inherit(rs_flow_node *node)
{
    rs_table_add_columns(&node->heading, node->inputs[0]->heading.columns.items,
                         node->inputs[0]->heading.columns.count);
}

int rs_rows_compare(const rs_table *table, const rs_selectors *order, const rs_value *one, const rs_value *other)
{
    for (const rs_selector *key = order->items; key && key < order->items + order->count; key++) {
        rs_column_type type = table->columns.items[key->column].type;
        int sign = rs_value_compare(type, one[key->column], other[key->column]);
        if (sign == 0)
            continue;
        bool both_known =
            !rs_value_is_missing(type, one[key->column]) && !rs_value_is_missing(type, other[key->column]);
        return key->descending && both_known ? -sign : sign;
    }
    return 0;
}

typedef struct sorting {
    const rs_table *table;
    const rs_selectors *order;
} sorting;

static int compare_numbered(const void *one, const void *other, void *context)
{
    const sorting *self = context;
    size_t first = *(const size_t *)one;
    size_t second = *(const size_t *)other;
    int sign =
        rs_rows_compare(self->table, self->order, rs_table_row(self->table, first), rs_table_row(self->table, second));
    return sign ? sign : RS_COMPARE(first, second);
}

size_t *rs_rows_sort(const rs_table *table, const rs_selectors *order)
{
    size_t *numbers = RS_NEW(size_t, table->row_count);
    for (size_t row = 0; row < table->row_count; row++)
        numbers[row] = row;
    qsort_r(numbers, table->row_count, sizeof *numbers, compare_numbered, &(sorting){table, order});
    return numbers;
}

uint64_t rs_rows_sorted_size(const rs_table *table)
{
    /* qsort makes a copy of the numbers. */
    return rs_table_size(table) + 2 * table->row_count * sizeof(size_t);
}
