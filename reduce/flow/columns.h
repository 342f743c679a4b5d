/* Columns as the keys of a pipeline file name them, and rows in their order. */
#pragma once

#include "reduce/flow/flow.h"

/* One item of a list such as "sender as rank, bytes descending". */
typedef struct rs_selector {
    size_t column;
    const char *other_name; /* what follows "as" or "=", and otherwise the column's name */
    bool descending;
} rs_selector;

typedef struct rs_selectors {
    rs_selector *items;
    size_t count;
    rs_file_line place;
} rs_selectors;

/* What may follow a column's name. */
typedef enum rs_selector_form {
    RS_SELECTOR_PLAIN,
    RS_SELECTOR_RISING,  /* a direction, without which it ascends */
    RS_SELECTOR_FALLING, /* a direction, without which it descends */
    RS_SELECTOR_RENAMED, /* "as NAME" */
    RS_SELECTOR_PAIRED,  /* "= NAME" */
} rs_selector_form;

/* Reads a list of the columns of the node's first input. It is empty if the key is absent. */
bool rs_selectors_read(rs_selectors *selectors, const rs_flow_node *node, const char *key, rs_selector_form form,
                       rs_arena *arena, rs_error *error);

/* The item that names the column, or null. */
const rs_selector *rs_selectors_find(const rs_selectors *selectors, size_t column);

bool rs_node_find_column(const rs_flow_node *node, const char *name, rs_file_line place, size_t *column,
                         rs_error *error);

/* Fails if the node has a column of that name already. */
bool rs_node_add_column(rs_flow_node *node, rs_column column, rs_file_line place, rs_error *error);

/* Gives the node the columns of its first input. */
void rs_node_inherit(rs_flow_node *node);

/* Of the table's rows. What has no value comes last in either direction. */
int rs_rows_compare(const rs_table *table, const rs_selectors *order, const rs_value *one, const rs_value *other);

/* The numbers of the table's rows in that order, equal ones as they stand. Release with free(). */
size_t *rs_rows_sort(const rs_table *table, const rs_selectors *order);

/* What the table takes while it is sorted. */
uint64_t rs_rows_sorted_size(const rs_table *table);
