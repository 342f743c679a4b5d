/* The rows of the `findings` module, and the verdict on a run, as the report and the window both tell them. */
#pragma once

#include "base/text.h"
#include "reduce/query/query.h"
#include "trace/summary.h"

/* It points into its table. The texts may hold any bytes. */
typedef struct rs_finding_row {
    const char *kind;
    const rs_rank_list *ranks; /* at fault, worst first; may be empty */
    const char *region;        /* may be empty */
    double from_s;
    double to_s;
    double cost_s;
    double share; /* of all rank time */
    const char *title;
    const char *text;
    const char *advice;
    rs_window shown;        /* a short stretch that shows it well */
    double gain_s;          /* of runtime, as predicted for a fix; or NAN */
    double gain;            /* as a share of the runtime */
    const char *prediction; /* the same in a sentence; may be empty */
} rs_finding_row;

rs_finding_row rs_finding_row_at(const rs_table *findings, size_t row);

typedef struct rs_phrase {
    char text[160];
} rs_phrase;

rs_label rs_label_percent(double share);                     /* "31.0%"; a dash for no value */
rs_label rs_label_edge(rs_time edge, rs_window period);      /* with enough digits to tell it from the other */
rs_phrase rs_finding_heading(const rs_finding_row *finding); /* "Load imbalance · rank 5", for a list */
rs_phrase rs_finding_ranks(const rs_finding_row *finding);   /* "ranks 3, 8-11"; "no rank in particular" */
rs_phrase rs_finding_period(const rs_finding_row *finding);  /* "1.204 s to 1.310 s" */
rs_phrase rs_finding_cost(const rs_finding_row *finding);    /* "12.30 s lost, 31.0%"; empty if nothing is */

/* A text without the backquotes about names, which are for terminals. Release with free(). */
char *rs_finding_plain(const char *text);

typedef enum rs_verdict_kind {
    RS_VERDICT_HEALTHY,
    RS_VERDICT_FINDINGS,
    RS_VERDICT_UNEXPLAINED, /* much time is lost, and no finding says why */
    RS_VERDICT_UNKNOWN,     /* there is no finding, but the trace could not have shown most of them */
} rs_verdict_kind;

typedef struct rs_verdict {
    rs_verdict_kind kind;
    bool thorough;    /* the trace holds what findings are made from, so one that is absent did not happen */
    const char *name; /* for programs */
    rs_label title;   /* "Healthy", "3 findings" */
    const char *text; /* a sentence; empty where there are findings */
} rs_verdict;

rs_verdict rs_verdict_of(const rs_summary *summary, uint32_t chosen_ranks, size_t finding_count,
                         double parallel_efficiency);
