/* What a report says of a study, before it is printed as text, JSON or a page. */
#pragma once

#include "app/cli/study.h"
#include "app/report/finding.h"

/* A line of the efficiency breakdown. Those of depth d + 1 that follow one of depth d multiply to it. */
typedef struct rs_factor {
    const char *name; /* in JSON and in requirements */
    const char *title;
    const char *meaning;
    unsigned depth;
    const char *module; /* whose first row has it */
    const char *column;
} rs_factor;

enum { RS_FACTOR_PARALLEL, RS_FACTOR_SERIALISATION = 3, RS_FACTOR_TRANSFER, RS_FACTORS = 6 };

extern const rs_factor rs_factors[RS_FACTORS];

typedef struct rs_report {
    const rs_study *study;
    char *name;   /* of the trace */
    char *extent; /* its ranks and the window, as a sentence */
    RS_ARRAY(char *) caveats;
    double factors[RS_FACTORS]; /* NAN where the trace does not have one */
    rs_answer *findings;
    rs_verdict verdict;
    bool hangs; /* that is the first finding */
} rs_report;

/* The study must outlive the report. Release it after a failure too. */
bool rs_report_gather(rs_report *report, const rs_study *study, rs_error *error);
void rs_report_release(rs_report *report);

/* The first rows of a module's table for the study. `option` is as rs_options_set writes it. */
rs_answer *rs_report_ask(const rs_study *study, const char *module, const char *option, uint32_t limit,
                         rs_error *error);
