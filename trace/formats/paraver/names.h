/* The names that a Paraver trace keeps beside its records, in the .pcf and .row files. */
#pragma once

#include "trace/import/importer.h"

typedef RS_ARRAY(const char *) rs_paraver_list;

/* Its texts last as long as the import. */
typedef struct rs_paraver_names {
    rs_import *import;
    rs_map states; /* const char * */
    rs_map types;
    rs_map values;
    rs_paraver_list nodes;
    rs_paraver_list threads;

    /* While a file is read. */
    int section;
    uint64_t sections;
    rs_paraver_list *list;
} rs_paraver_names;

/* `path` is that of the .prv. A missing .pcf is counted, and a missing .row is not. Release the names either way. */
bool rs_paraver_names_read(rs_paraver_names *names, rs_import *import, const char *path, rs_error *error);
void rs_paraver_names_release(rs_paraver_names *names);

/* Each is null if it has no name. */
const char *rs_paraver_state_name(const rs_paraver_names *names, uint64_t state);
const char *rs_paraver_type_name(const rs_paraver_names *names, uint64_t type);
const char *rs_paraver_value_name(const rs_paraver_names *names, uint64_t type, uint64_t value);

bool rs_paraver_has_values(const rs_paraver_names *names, uint64_t type);
