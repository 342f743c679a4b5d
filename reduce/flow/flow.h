/* A pipeline file, read and checked: an acyclic graph of named nodes, each of which makes a table.
 *
 * Nothing here needs a trace. A node's section holds its options as they were written, with their lines, and its
 * operator says which there may be. To change one, change the text and read it again. A flow never changes once it is
 * read, so any number of threads may run it. */
#pragma once

#include "base/settings.h"
#include "reduce/table.h"

#define RS_FLOW_FOLDER "pipelines"

enum { RS_FLOW_VERSION = 1, RS_MOST_INPUTS = 2, RS_NODE_NAME_SIZE = 64 };

typedef struct rs_flow_node {
    const struct rs_operator *operation;
    const rs_stanza *section;
    const struct rs_flow_node *inputs[RS_MOST_INPUTS]; /* as many as the operator has */
    size_t readers;                                    /* how often it is an input */
    rs_table heading;                                  /* the node's name and its columns, without rows */
    const void *plan;                                  /* the operator's own */
} rs_flow_node;

typedef struct rs_flow {
    rs_settings settings;
    const char *title;            /* may be empty */
    RS_ARRAY(rs_flow_node) nodes; /* in the file's order; at least one */
    rs_arena plans;
    bool confined;
} rs_flow;

/* A pipeline as a query carries it. Both texts must outlive the query and its answer. */
typedef struct rs_flow_text {
    const char *file; /* only for messages */
    const char *text;
    bool confined; /* to the trace: it may read no other file */
} rs_flow_text;

/* `name` is that of a shipped pipeline, or a path. */
rs_flow *rs_flow_open(const char *name, rs_error *error);
rs_flow *rs_flow_parse(rs_flow_text text, rs_error *error);
void rs_flow_destroy(rs_flow **flow);

/* The node of that name. The empty name gives the first [table], or else the last node. */
const rs_flow_node *rs_flow_output(const rs_flow *flow, const char *name, rs_error *error);

/* Whether the word that the choice looks for is a shipped pipeline or looks like a path. If not, it has been offered
 * the shipped ones. */
bool rs_flow_is_named(rs_choice *choice);

/* Either may be zero. */
bool rs_flow_text_equal(rs_flow_text one, rs_flow_text other);

/* It lasts as long as the flow. */
static inline rs_flow_text rs_flow_text_of(const rs_flow *flow)
{
    return (rs_flow_text){flow->settings.file, flow->settings.text};
}
