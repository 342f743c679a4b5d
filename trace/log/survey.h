/* Works out a live recording's catalog from the headers of its streams: ranks, clocks, and who shared cores. */
#pragma once

#include "trace/log/catalog.h"

typedef struct rs_log_survey {
    RS_ARRAY(rs_log_live_header) headers;
} rs_log_survey;

/* Orders the headers by rank and thread, and adds to the catalog. */
void rs_log_survey_conclude(rs_log_survey *survey, rs_log_catalog *catalog);
