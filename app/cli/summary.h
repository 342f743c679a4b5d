/* The summary of a run for people, as `info` and `demo` print it. */
#pragma once

#include "app/cli/study.h"

bool rs_summary_print(const rs_study *study, rs_error *error);
bool rs_summary_print_json(const rs_study *study, rs_error *error);

/* Two more lines: the efficiency, and who causes the most waiting. Their cost grows with the ranks. */
bool rs_summary_print_balance(const rs_study *study, rs_error *error);
