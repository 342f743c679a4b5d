/* A node's options as the fields of a form, and the pipeline's text after one of them is changed. */
#pragma once

#include "reduce/flow/flow.h"

/* It lasts as long as the flow. */
typedef struct rs_flow_field {
    const char *key;           /* null for a new column, whose value is its whole line: NAME = FORMULA */
    const char *value;         /* as it is written; empty if it is not set */
    const rs_setting *setting; /* null if it is not set */
    const rs_option *option;   /* null for a column */
} rs_flow_field;

typedef RS_ARRAY(rs_flow_field) rs_flow_fields;

/* Those that are set, in the file's order, and then those that could be. Release the array. */
rs_flow_fields rs_flow_fields_of(const rs_flow_node *node);

/* The flow's text with that value, or without the field if it is empty. All else stays, comments included. Release with
 * free(). Null unless the result is a sound pipeline: the message then names no file, and a node only if it is another.
 */
char *rs_flow_edit(const rs_flow *flow, const rs_flow_node *node, const rs_flow_field *field, const char *value,
                   rs_error *error);
