/* A report on standard output. */
#pragma once

#include "app/report/requirement.h"

/* Fits the terminal, or 80 by 24 characters where there is none, by shortening or leaving out the cheaper findings,
 * unless `all` are wanted. */
void rs_report_print(const rs_report *report, bool all);

void rs_report_print_json(const rs_report *report, const rs_requirements *requirements);
