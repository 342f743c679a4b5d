/* A text file that is compressed as its ending says, and appears whole or not at all. */
#pragma once

#include <stdio.h>

#include "base/error.h"

typedef struct rs_outflow rs_outflow;

rs_outflow *rs_outflow_open(const char *path, rs_error *error);

/* For one thread. Once ferror() is true of it, committing fails with the cause. */
FILE *rs_outflow_stream(const rs_outflow *outflow);

bool rs_outflow_commit(rs_outflow *outflow, rs_error *error);

/* Discards the file unless it was committed. */
void rs_outflow_destroy(rs_outflow **outflow);
