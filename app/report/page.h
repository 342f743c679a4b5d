/* A report as one HTML page that needs no other file, no network and no script. */
#pragma once

#include "app/report/requirement.h"

/* The file appears whole or not at all. Pictures or sound that cannot be made are left out, which both the page and a
 * line on standard error say. */
bool rs_page_write(const rs_report *report, const rs_requirements *requirements, const char *path, rs_error *error);
