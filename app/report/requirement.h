/* What --require asks of a report, as in "parallel>=0.8". */
#pragma once

#include "app/report/report.h"

typedef enum rs_figure_kind {
    RS_FIGURE_FACTOR,
    RS_FIGURE_RUNTIME,
    RS_FIGURE_FINDINGS, /* how many there are */
    RS_FIGURE_LOSS,     /* the share of rank time that the findings of one kind cost */
} rs_figure_kind;

typedef struct rs_requirement {
    const char *text; /* as given */
    rs_figure_kind figure;
    size_t index; /* of the factor, or the kind of finding */
    const struct rs_relation *relation;
    double limit;

    /* Set by rs_requirements_judge. */
    double value; /* NAN if the trace does not give one, which meets no requirement */
    bool met;
} rs_requirement;

typedef RS_ARRAY(rs_requirement) rs_requirements;

/* Reads every --require, which needs no trace. A mistake is wrong usage. */
bool rs_requirements_read(rs_requirements *requirements, const rs_arguments *arguments, rs_error *error);

/* True if all are met. */
bool rs_requirements_judge(rs_requirements *requirements, const rs_report *report);

/* "it is 71.2%, 8.8 points too low" */
rs_phrase rs_requirement_outcome(const rs_requirement *requirement);
