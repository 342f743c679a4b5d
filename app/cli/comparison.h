/* A finished comparison on standard output. */
#pragma once

#include "reduce/compare/comparison.h"

/* What changed most, in a few sentences. They hold a name from the trace. Release with free(). */
char *rs_comparison_verdict(const rs_comparison *comparison);

/* For people, within 100 columns and with the largest changes only. */
void rs_comparison_print(const rs_comparison *comparison);

/* One document with the verdict and all the tables. */
void rs_comparison_print_json(const rs_comparison *comparison);
