/* The answerers of the queries about single events. Each gives its answer a `result` of results.h. */
#pragma once

#include "reduce/query/local.h"
#include "reduce/search/results.h"

rs_answerer rs_answer_hits;       /* hits.c */
rs_answerer rs_answer_match;      /* matches.c */
rs_answerer rs_answer_longest;    /* extremes.c */
rs_answerer rs_answer_likeness;   /* extremes.c */
rs_answerer rs_answer_worst_wait; /* extremes.c */
rs_answerer rs_answer_neighbour;  /* neighbours.c */
rs_answerer rs_answer_details;    /* details.c */
rs_answerer rs_answer_snippet;    /* snippet.c */

#define RS_NEW_RESULT(job, type) ((type *)((job)->answer->result = RS_NEW(type, 1)))
