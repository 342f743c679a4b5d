/* Between picks and the queries about single events, and where one can go on to from an event. */
#pragma once

#include "reduce/search/results.h"
#include "scenes/scene.h"

/* A pick that is no single event gives its moment. */
rs_subject rs_subject_of_pick(const rs_pick *pick);

/* `window` is the time during which a rank is picked. */
rs_pick rs_pick_of_found(const rs_stage_parameters *trace, const rs_found *found, rs_window window);

/* The `result` of the slot's answer to just this query, or null until that is there. */
const void *rs_result_ask(rs_asker *asker, const char *slot, const rs_query *query);

/* Null until the asker has them. `slot` is a constant. */
const rs_details *rs_details_ask(const rs_stage_parameters *trace, const char *slot, const rs_pick *pick);

typedef struct rs_lead {
    rs_pick pick;
    const char *text; /* a constant: "Go to the sender's call" */
} rs_lead;

enum { RS_LEADS = 2 };

typedef struct rs_leads {
    size_t count;
    rs_lead items[RS_LEADS]; /* the likelier first */
} rs_leads;

/* `onward` puts a message's receiver before its sender. False until the asker knows. */
bool rs_leads_ask(const rs_stage_parameters *trace, const char *slot, const rs_pick *pick, bool onward,
                  rs_leads *leads);
