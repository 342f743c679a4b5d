/* What is known of a run beside its events, and of its regions, as words that other tools' formats can carry:
 * "simulated no-sizes". */
#pragma once

#include "trace/model.h"

typedef struct rs_fact_words {
    char text[128];
} rs_fact_words;

rs_fact_words rs_facts_write(const rs_run_facts *facts);

/* Words that it does not know are passed over. */
void rs_facts_read(rs_run_facts *facts, const char *text);

/* What stands before a region's group to say what its time is spent on: "MPI:", "overhead:" or nothing. The groups MPI
 * and tracer need none. */
const char *rs_category_prefix(rs_activity activity, const char *group);

/* The reverse. The group points into the category. */
rs_activity rs_activity_of_category(const char *category, const char **group);
