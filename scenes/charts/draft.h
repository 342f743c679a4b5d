/* Which pipeline is charted: the one that the chart's option `file` names, with the edits that the board holds. */
#pragma once

#include "reduce/flow/flow.h"
#include "scenes/scene.h"

extern const rs_scene rs_chart_pipeline;

/* A shipped pipeline's name, or a path. */
rs_option_value rs_draft_name(const rs_board *board);

bool rs_draft_is_shipped(const rs_board *board);

/* Its text is null if it is a file that has not been read. */
rs_draft rs_draft_of(const rs_board *board);

/* Reads and checks the pipeline of that name, and charts it. The texts go into the arena, which must outlive every view
 * that gets them and its askers. A failure changes nothing. */
bool rs_draft_open(rs_board *board, const char *name, rs_arena *arena, rs_error *error);

/* The same for the pipeline and the node that the options name, if the chart is open. */
bool rs_draft_prepare(rs_board *board, rs_arena *arena, rs_error *error);

/* The board's pipeline, parsed. The zero value has none. */
typedef struct rs_draft_flow {
    rs_draft draft;
    rs_flow *flow;            /* null if it has not been read */
    const rs_flow_node *node; /* that the option `node` names, or else the pipeline's output */
} rs_draft_flow;

/* It parses only when the text has changed. */
void rs_draft_flow_follow(rs_draft_flow *parsed, const rs_board *board);
void rs_draft_flow_release(rs_draft_flow *parsed);

/* Shows that node's table from its top, in its own order. */
void rs_draft_choose_node(rs_board *board, const char *name);
