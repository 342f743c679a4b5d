/* The tables of a report's page: the largest rows of the modules behind the findings. */
#pragma once

#include "app/report/report.h"

bool rs_page_write_tables(FILE *page, const rs_study *study, rs_error *error);
