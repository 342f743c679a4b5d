/* Loads the libraries that lie beside this one. */
#pragma once

#include "capture/flavour.h"

/* What librankscape-NAME.so exports under `symbol`, or null. */
const void *rs_plugin_load(const char *name, const char *symbol);

/* The flavour for the program's MPI. Null, with a note that says why, if there is none. */
const rs_flavour *rs_plugin_flavour(void);
