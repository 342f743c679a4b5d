/* The rules by which a call's type and unit follow from those of its arguments: the `type` of an rs_callable. */
#pragma once

#include "reduce/flow/formula.h"

typedef bool rs_type_rule(rs_formula *call);

/* Whatever the arguments are. */
rs_type_rule rs_type_truth, rs_type_count, rs_type_rank, rs_type_number;

/* From the first argument. An amount is a sum of such, and a spread a distance between them. */
rs_type_rule rs_type_same, rs_type_whole, rs_type_root, rs_type_mean, rs_type_amount, rs_type_spread;

/* From the last two, which must be alike. */
rs_type_rule rs_type_common, rs_type_difference, rs_type_remainder, rs_type_comparison, rs_type_share;

/* From two of any units. */
rs_type_rule rs_type_product, rs_type_quotient;
