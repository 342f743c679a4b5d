/* The summary of a run for people, as `info` prints it. */
#pragma once

#include "app/cli/study.h"

bool rs_summary_print(const rs_study *study, rs_error *error);
bool rs_summary_print_json(const rs_study *study, rs_error *error);
