/* A trace that a server on another machine has open. Any thread may ask it. It is used through an rs_source. */
#pragma once

#include "base/progress.h"
#include "reduce/query/query.h"
#include "reduce/remote/catalogue.h"

typedef struct rs_remote rs_remote;

/* All of it is copied. */
typedef struct rs_remote_options {
    const char *shell;          /* a command line in place of ssh; or null */
    const char *program;        /* on that machine; null for `rankscape` */
    const char *const *options; /* for its `serve`, ending with null */
    const char *code_folder;    /* here; may be null */
    bool by_thread;
    /* Whether the server may build the large index that its question is about. Null lets it without asking. */
    bool (*confirm)(const char *question, rs_progress *progress);
} rs_remote_options;

typedef struct rs_connection {
    const char *host;     /* null for a trace on this machine */
    const rs_error *loss; /* null while it is connected. It lasts as long as the source */
    rs_time round_trip;
    uint64_t moved; /* bytes, in both directions, since the last renewal */
} rs_connection;

rs_remote *rs_remote_open(const char *name, const rs_remote_options *options, rs_progress *progress, rs_error *error);
void rs_remote_destroy(rs_remote **remote);

/* Opens it again on the same connection. Nothing else may be using it or its catalogue. */
bool rs_remote_reopen_by_thread(rs_remote *remote, rs_progress *progress, rs_error *error);

/* One thread at a time. It fails as RS_ERROR_DAMAGED if the trace has changed. */
bool rs_remote_reconnect(rs_remote *remote, rs_progress *progress, rs_error *error);

const rs_catalogue *rs_remote_catalogue(const rs_remote *remote);
rs_connection rs_remote_connection(const rs_remote *remote);
void rs_remote_on_loss(rs_remote *remote, void (*wake)(void *context));

bool rs_remote_verify(rs_remote *remote, rs_progress *progress, bool *rebuilt, rs_error *error);

/* Fills an answer that holds only its query, which has been checked. */
bool rs_remote_ask(rs_remote *remote, rs_answer *answer, bool may_round, rs_progress *progress, rs_error *error);
bool rs_remote_stream(rs_remote *remote, const rs_query *query, rs_rows_sink *sink, void *context, rs_error *error);
