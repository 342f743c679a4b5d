/* Turns the names of a live recording, many of which are addresses, into those of its catalog. */
#pragma once

#include "trace/log/catalog.h"

typedef struct rs_log_source {
    uint64_t key;
    uint32_t kind;
    const char *text; /* the name, or the path of the program or library */
    uint64_t offset;
    const unsigned char *build; /* its build ID */
    size_t build_size;
} rs_log_source;

/* The zero value is empty. */
typedef struct rs_log_sources {
    RS_ARRAY(rs_log_source) items;
    rs_map known;
    rs_arena texts;
} rs_log_sources;

/* Adds the whole records of a rank's file of names. */
void rs_log_sources_read(rs_log_sources *sources, const unsigned char *records, size_t size);

/* Looks the addresses up, fills the catalog's names, and releases the sources. */
void rs_log_sources_conclude(rs_log_sources *sources, rs_log_catalog *catalog);
