/* The server's end: answers one client's queries about one trace, each on a thread of its own. */
#pragma once

#include "base/error.h"
#include "trace/store/options.h"

typedef struct rs_server rs_server;

typedef struct rs_server_parameters {
    int input;
    int output;
    const char *path;         /* it must outlive the server, as must the options' texts */
    rs_store_options options; /* the client chooses `by_thread`, and may lift `largest_build` */
} rs_server_parameters;

rs_server *rs_server_create(const rs_server_parameters *parameters);

/* Greets, and serves until the client leaves or falls silent. It fails if the client breaks the protocol. */
bool rs_server_run(rs_server *server, rs_error *error);

/* Cancels what is under way, and waits for it. */
void rs_server_destroy(rs_server **server);
