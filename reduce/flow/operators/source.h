/* What a [source] node reads. */
#pragma once

#include "reduce/flow/flow.h"
#include "reduce/module.h"

typedef struct rs_module_call {
    const rs_module *module;
    char option[RS_OPTIONS_SIZE];
    char filter[RS_FILTER_SIZE];
} rs_module_call;

/* Null unless the node is a [source]. */
const rs_module_call *rs_node_source(const rs_flow_node *node);
