/* What the regions and keys of a catalog are in the definitions of the trace. */
#pragma once

#include "trace/log/catalog.h"

typedef struct rs_log_meaning {
    uint32_t kind;   /* rs_log_name_kind */
    uint32_t number; /* of its region, its counter or its site */
} rs_log_meaning;

typedef struct rs_log_meanings {
    uint32_t *regions;               /* for each of the catalog's */
    rs_map keys;                     /* rs_log_meaning */
    RS_ARRAY(uint32_t) computations; /* for each site, from 1: the region of the computation that leads to it */
    RS_ARRAY(uint32_t) counters;     /* for each of the catalog's */
    const rs_definitions *definitions;
} rs_log_meanings;

/* The definitions must outlive the meanings, and keep their regions' numbers. */
void rs_log_meanings_define(rs_log_meanings *meanings, const rs_log_catalog *catalog, rs_definitions *definitions);
void rs_log_meanings_release(rs_log_meanings *meanings);

static inline bool rs_log_means_counter(rs_log_meaning meaning)
{
    return meaning.kind == RS_LOG_LEVEL_NAME || meaning.kind == RS_LOG_COUNTER_NAME;
}
