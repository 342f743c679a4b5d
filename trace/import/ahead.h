/* Parses lines in two stages, of which the first runs ahead on another thread. */
#pragma once

#include "trace/import/importer.h"

typedef struct rs_line_stages {
    size_t record_size;
    /* Makes a record of a line, which lasts as long. It must share nothing that changes with `take`. False, from
     * either, says that the line could not be read. */
    bool (*cut)(void *context, char *line, void *record);
    bool (*take)(void *context, const void *record);
    void *context;
} rs_line_stages;

/* As rs_importer_parse_lines. */
bool rs_importer_parse_ahead(rs_import *import, const char *path, const rs_line_stages *stages, rs_error *error);
