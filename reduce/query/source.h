/* An open trace: the one way to its data for everything above reduce/. All functions may run on several threads. */
#pragma once

#include "base/progress.h"
#include "reduce/excerpt/excerpt.h"
#include "reduce/query/query.h"
#include "reduce/remote/remote.h"
#include "reduce/replay/replay.h"
#include "trace/store/options.h"
#include "trace/summary.h"

typedef struct rs_source rs_source;

/* Opens the trace's index, and builds it first if it is missing, stale or damaged. */
rs_source *rs_source_open(const char *path, const rs_store_options *options, rs_progress *progress, rs_error *error);
void rs_source_destroy(rs_source **source);

/* Opens HOST:PATH through a server that it starts there. Such a source gives no excerpt and no script. */
rs_source *rs_source_connect(const char *name, const rs_remote_options *options, rs_progress *progress,
                             rs_error *error);

/* Replaces a source that nothing uses yet by one whose ranks are the trace's threads; by null if it fails. */
bool rs_source_reopen_by_thread(rs_source **source, rs_progress *progress, rs_error *error);

/* All zero for a trace on this machine. While the connection is lost, queries fail as RS_ERROR_DISCONNECTED. */
rs_connection rs_source_connection(const rs_source *source);
bool rs_source_reconnect(rs_source *source, rs_progress *progress, rs_error *error);

/* It is called on another thread when the connection is lost. */
void rs_source_on_loss(rs_source *source, void (*wake)(void *unused));

/* Of a trace on this machine. The source must outlive it. */
rs_catalogue rs_source_catalogue(const rs_source *source);

/* How many a query runs on. It is 0 for a trace on another machine. */
unsigned rs_source_threads(const rs_source *source);

/* Queries from now on share this script; null ends that. Call it while none runs. */
struct rs_script_loan;
void rs_source_lend(rs_source *source, struct rs_script_loan *loan);

/* These take constant time, so a frame may call them. */
const rs_summary *rs_source_summary(const rs_source *source);
rs_region rs_source_region(const rs_source *source, uint32_t region);
rs_code_place rs_source_place(const rs_source *source, uint32_t place);
rs_location rs_source_location(const rs_source *source, uint32_t location);
rs_rank rs_source_rank(const rs_source *source, uint32_t rank);
uint32_t rs_source_communicator_count(const rs_source *source);
rs_communicator_facts rs_source_communicator(const rs_source *source, uint32_t communicator);

/* RS_NONE if no region has that name. */
uint32_t rs_source_find_region(const rs_source *source, const char *name);

/* Reads the whole index unless it was just built, and rebuilds it if any of it is damaged. */
bool rs_source_verify(rs_source *source, rs_progress *progress, bool *rebuilt, rs_error *error);

/* Numbers the logical steps of the whole trace, and keeps them beside its index. Only on this machine. */
bool rs_source_store_steps(rs_source *source, rs_progress *progress, rs_error *error);

/* Blocks until the answer is there, so a frame asks through an rs_asker instead. `progress` may be null. */
rs_answer *rs_source_ask(rs_source *source, const rs_query *query, rs_progress *progress, rs_error *error);

/* The same for a picture that is only looked at: a large grid from another machine is rounded, as rounding.h says. */
rs_answer *rs_source_glance(rs_source *source, const rs_query *query, rs_progress *progress, rs_error *error);

/* Answers an RS_QUERY_MODULE or RS_QUERY_PIPELINE without a limit, in bounded memory however large the table is. */
bool rs_source_stream(rs_source *source, const rs_query *query, rs_rows_sink *sink, void *context, rs_error *error);

/* Retells a part of the trace as events. The source must outlive the excerpt. */
rs_excerpt *rs_source_excerpt(rs_source *source, const rs_excerpt_request *request, rs_error *error);

/* What the ranks did in the window, for rs_replay. The source and the ranks must outlive it. */
rs_script *rs_source_script(rs_source *source, rs_window window, const rs_rank_set *ranks, rs_progress *progress,
                            rs_error *error);
