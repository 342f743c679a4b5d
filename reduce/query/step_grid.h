/* The answer to RS_QUERY_STEPS: ranks by logical steps. */
#pragma once

#include "base/memory.h"
#include "reduce/sweep/step_kind.h"
#include "trace/model.h"

/* One location's step. */
typedef struct rs_step_mark {
    rs_time time;     /* sent, received, or entered */
    rs_time lateness; /* as in rs_step; in a grid, without what lies before the query's window */
    rs_time added;    /* the part of that which it did not inherit */
    uint32_t number;  /* from 1; 0 if there is no step */
    uint32_t location;
    rs_step_kind kind;
} rs_step_mark;

/* Nothing is averaged, so one late rank among thousands shows. */
typedef struct rs_step_cell {
    rs_step_mark latest;
    rs_step_mark adding; /* the one that adds the most */
    bool passes;         /* the filter and the highlight keep the call of one of its steps */
} rs_step_cell;

typedef struct rs_step_grid {
    rs_window swept; /* the time whose steps are numbered: the whole trace, unless it is too large */
    bool partial;    /* the window reaches beyond that */
    rs_time beat;    /* the time from a location's step to its next, in the mean over time */
    uint32_t first;  /* step */
    uint32_t count;  /* 0 if the ranks have no steps in the window */
    uint32_t steps_a_column;
    uint32_t columns;
    rs_step_cell *cells; /* query.rows rows of them */
} rs_step_grid;
