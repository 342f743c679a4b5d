#include "reduce/remote/remote.h"

#include <pthread.h>
#include <string.h>
#include <sys/resource.h>

#include "base/map.h"
#include "reduce/remote/link.h"
#include "reduce/remote/payloads.h"
#include "reduce/search/snippet.h"

/* One connection, and the sets of ranks that its server keeps. One that is lost stays, since callers may be in it. */
typedef struct session {
    rs_link *link;
    uint64_t rank_sets[RS_RANK_SLOTS]; /* their hashes */
    uint32_t sets_sent;
    struct session *earlier;
} session;

struct rs_remote {
    rs_login login;
    const char *code_folder;
    bool (*confirm)(const char *question, rs_progress *progress);
    bool by_thread;
    int niceness; /* of the thread that opened it */
    rs_catalogue catalogue;
    _Atomic(session *) present;
    void (*_Atomic wake)(void *context);
    pthread_mutex_t lock; /* for the sessions' slots */
    rs_arena texts;
};

/* A request under way. */
typedef struct call {
    rs_remote *remote;
    rs_link *link;
    uint32_t number;
    rs_progress *progress;
    const rs_query *query; /* with these two, of a stream */
    rs_rows_sink *sink;
    void *context;
} call;

static bool finish_reading(const call *self, rs_codec *reader, rs_error *error)
{
    return rs_codec_release(reader) ||
           rs_fail(error,
                   "%s sent an answer that does not fit the question. Install Rankscape " RS_VERSION " there too",
                   self->remote->login.address.host);
}

/* A progress holds only constants. A stage that this program does not know gets a general name. */
static const char *constant_stage(const char *stage)
{
    static const char *const known[] = {
        "reading definitions",
        "reading events",
        "reading the file",
        "reading the index",
        "checking the index",
        "repairing clocks",
        "matching messages",
        "matching collectives",
        "finding waits",
        "finding causes",
        "finding abnormal visits",
        "summing up",
        "waiting for another process that indexes it",
    };
    for (size_t index = 0; index < RS_COUNT(known); index++)
        if (strcmp(known[index], stage) == 0)
            return known[index];
    return "working on the host";
}

static bool take_headway(const call *self, rs_codec *reader, rs_error *error)
{
    rs_headway headway = {0};
    rs_code_headway(reader, &headway);
    if (!finish_reading(self, reader, error))
        return false;
    rs_progress_set(self->progress, constant_stage(headway.stage), headway.share);
    return true;
}

static bool take_rows(const call *self, rs_codec *reader, rs_error *error)
{
    rs_table rows = {0};
    if (rs_codec_require(reader, self->sink))
        rs_code_table(reader, &rows, self->query);
    bool taken = finish_reading(self, reader, error) && self->sink && self->sink(self->context, &rows, error);
    rs_table_release(&rows);
    rs_link_send(self->link, RS_FRAME_MORE, self->number, &(rs_codec){0});
    return taken;
}

static void take_failure(const call *self, rs_codec *reader, bool is_failure, rs_error *error)
{
    rs_error failure = {0};
    rs_code_error(reader, &failure);
    rs_codec_require(reader, is_failure);
    if (finish_reading(self, reader, error))
        rs_error_set(error, failure.kind, "on %s, %s", self->remote->login.address.host, failure.message);
}

/* Leaves a reader of the answer, if there is one. */
static bool await_answer(const call *self, rs_codec *reader, rs_error *error)
{
    rs_frame frame = {0};
    bool well = true;
    while (well && frame.kind != RS_FRAME_ANSWER) {
        well = rs_link_await(self->link, self->number, self->progress, &frame, error);
        if (!well)
            break;
        *reader = rs_frame_read(&frame, &self->remote->catalogue.summary);
        if (frame.kind == RS_FRAME_PROGRESS) {
            well = take_headway(self, reader, error);
        } else if (frame.kind == RS_FRAME_ROWS) {
            well = take_rows(self, reader, error);
        } else if (frame.kind != RS_FRAME_ANSWER) {
            take_failure(self, reader, frame.kind == RS_FRAME_FAILURE, error);
            well = false;
        }
    }
    rs_link_forget(self->link, self->number);
    return well;
}

static bool fail_with_remedy(rs_error *error)
{
    return error->kind == RS_ERROR_UNCONFIRMED &&
           rs_fail(
               error,
               "%s. Build it in a batch job with rankscape-mpi and name its folder with --index, or give --build-index",
               error->message);
}

static bool request_catalogue(call *self, rs_opening opening, rs_catalogue *catalogue, rs_error *error)
{
    rs_codec codec = {0};
    rs_code_opening(&codec, &opening);
    self->number = rs_link_request(self->link, RS_FRAME_OPEN, &codec);
    if (!await_answer(self, &codec, error))
        return false;
    rs_code_catalogue(&codec, catalogue);
    return finish_reading(self, &codec, error);
}

static bool open_trace(rs_remote *remote, rs_link *link, rs_catalogue *catalogue, rs_progress *progress,
                       rs_error *error)
{
    call self = {remote, link, .progress = progress};
    rs_error failure = {0};
    bool opened =
        request_catalogue(&self, (rs_opening){remote->by_thread, !remote->confirm}, catalogue, &failure) ||
        (failure.kind == RS_ERROR_UNCONFIRMED && remote->confirm && remote->confirm(failure.message, progress) &&
         request_catalogue(&self, (rs_opening){remote->by_thread, true}, catalogue, &failure));
    if (!opened)
        *error = failure;
    return opened || fail_with_remedy(error);
}

static void tell_loss(void *context)
{
    void (*wake)(void *) = ((rs_remote *)context)->wake;
    if (wake)
        wake(NULL);
}

static bool connect_anew(rs_remote *remote, rs_catalogue *catalogue, rs_progress *progress, rs_error *error)
{
    session *earlier = remote->present;
    rs_link *link = rs_link_create(&remote->login, tell_loss, remote, progress, error);
    bool opened = link && open_trace(remote, link, catalogue, progress, error);
    if (opened && earlier && catalogue->identity != remote->catalogue.identity) {
        rs_error_set(error, RS_ERROR_DAMAGED, "%s has changed on %s since it was opened", remote->login.address.path,
                     remote->login.address.host);
        opened = false;
    }
    if (!opened) {
        rs_link_destroy(&link);
        return false;
    }
    session *fresh = RS_NEW(session, 1);
    *fresh = (session){link, .earlier = earlier};
    remote->present = fresh;
    return true;
}

static const char *keep(rs_remote *remote, const char *text)
{
    return text ? rs_arena_format(&remote->texts, "%s", text) : NULL;
}

rs_remote *rs_remote_open(const char *name, const rs_remote_options *options, rs_progress *progress, rs_error *error)
{
    rs_remote *remote = RS_NEW(rs_remote, 1);
    pthread_mutex_init(&remote->lock, NULL);
    size_t count = 0;
    while (options->options[count])
        count++;
    const char **words = RS_ARENA_NEW(&remote->texts, const char *, count + 1);
    for (size_t index = 0; index < count; index++)
        words[index] = keep(remote, options->options[index]);
    remote->login = (rs_login){.shell = keep(remote, options->shell), keep(remote, options->program), words};
    remote->code_folder = keep(remote, options->code_folder);
    remote->confirm = options->confirm;
    remote->by_thread = options->by_thread;
    remote->niceness = getpriority(PRIO_PROCESS, 0);
    if (rs_address_parse(&remote->login.address, name, &remote->texts, error) &&
        connect_anew(remote, &remote->catalogue, progress, error))
        return remote;
    rs_remote_destroy(&remote);
    return NULL;
}

void rs_remote_destroy(rs_remote **remote)
{
    rs_remote *doomed = *remote;
    if (!doomed)
        return;
    for (session *past = doomed->present, *earlier; past; past = earlier) {
        earlier = past->earlier;
        rs_link_destroy(&past->link);
        free(past);
    }
    rs_catalogue_release(&doomed->catalogue);
    rs_arena_release(&doomed->texts);
    pthread_mutex_destroy(&doomed->lock);
    free(doomed);
    *remote = NULL;
}

bool rs_remote_reopen_by_thread(rs_remote *remote, rs_progress *progress, rs_error *error)
{
    session *present = remote->present;
    memset(present->rank_sets, 0, sizeof present->rank_sets);
    rs_catalogue_release(&remote->catalogue);
    remote->catalogue = (rs_catalogue){0};
    remote->by_thread = true;
    return open_trace(remote, present->link, &remote->catalogue, progress, error);
}

bool rs_remote_reconnect(rs_remote *remote, rs_progress *progress, rs_error *error)
{
    rs_catalogue catalogue = {0};
    bool connected = connect_anew(remote, &catalogue, progress, error);
    rs_catalogue_release(&catalogue);
    return connected;
}

const rs_catalogue *rs_remote_catalogue(const rs_remote *remote)
{
    return &remote->catalogue;
}

rs_connection rs_remote_connection(const rs_remote *remote)
{
    const session *present = remote->present;
    rs_link_state state = rs_link_state_of(present->link);
    return (rs_connection){remote->login.address.host, state.loss, state.round_trip, state.moved};
}

void rs_remote_on_loss(rs_remote *remote, void (*wake)(void *context))
{
    remote->wake = wake;
}

bool rs_remote_verify(rs_remote *remote, rs_progress *progress, bool *rebuilt, rs_error *error)
{
    call self = {remote, remote->present->link, .progress = progress};
    rs_codec codec = {0};
    self.number = rs_link_request(self.link, RS_FRAME_VERIFY, &codec);
    if (!await_answer(&self, &codec, error))
        return fail_with_remedy(error);
    *rebuilt = rs_code_up_to(&codec, 0, 1);
    return finish_reading(&self, &codec, error);
}

/* Called with the lock held, until the query that needs the slot has been sent. */
static uint32_t slot_for(const rs_remote *remote, session *present, rs_rank_set ranks)
{
    uint64_t hash = rs_hash_mix(ranks.count, ranks.ranking != NULL);
    for (uint32_t position = 0; position < ranks.count; position++)
        hash = rs_hash_mix(hash, ranks.members[position]);
    for (uint32_t slot = 0; slot < RS_RANK_SLOTS; slot++)
        if (present->rank_sets[slot] == hash)
            return slot;
    uint32_t slot = present->sets_sent++ % RS_RANK_SLOTS;
    present->rank_sets[slot] = hash;
    rs_codec writer = {.trace = &remote->catalogue.summary};
    rs_code_ranks(&writer, &ranks);
    rs_link_send(present->link, RS_FRAME_RANKS, slot, &writer);
    return slot;
}

static void send_query(call *self, rs_frame_kind kind, bool may_round)
{
    rs_remote *remote = self->remote;
    session *present = remote->present;
    const rs_rank_set *ranks = self->query->ranks;
    int niceness = getpriority(PRIO_PROCESS, 0) - remote->niceness;
    pthread_mutex_lock(&remote->lock);
    rs_asking asking = {*self->query,
                        ranks != NULL,
                        ranks ? ranks->count : 0,
                        ranks && ranks->members ? slot_for(remote, present, *ranks) : RS_NONE,
                        may_round,
                        (uint32_t)RS_MAX(niceness, 0)};
    rs_codec writer = {.trace = &remote->catalogue.summary};
    rs_code_asking(&writer, &asking);
    self->link = present->link;
    self->number = rs_link_request(self->link, kind, &writer);
    pthread_mutex_unlock(&remote->lock);
}

bool rs_remote_ask(rs_remote *remote, rs_answer *answer, bool may_round, rs_progress *progress, rs_error *error)
{
    /* The server reads nothing but the trace, so source lines come from this machine. */
    if (answer->query.kind == RS_QUERY_SNIPPET) {
        answer->result =
            rs_snippet_find(rs_catalogue_place(&remote->catalogue, answer->query.place), remote->code_folder, NULL);
        return true;
    }
    call self = {remote, .progress = progress, .query = &answer->query};
    send_query(&self, RS_FRAME_ASK, may_round);
    rs_codec reader;
    if (!await_answer(&self, &reader, error))
        return fail_with_remedy(error);
    rs_code_answer(&reader, answer);
    return finish_reading(&self, &reader, error);
}

bool rs_remote_stream(rs_remote *remote, const rs_query *query, rs_rows_sink *sink, void *context, rs_error *error)
{
    call self = {remote, .query = query, .sink = sink, .context = context};
    send_query(&self, RS_FRAME_STREAM, false);
    rs_codec reader;
    return await_answer(&self, &reader, error) ? finish_reading(&self, &reader, error) : fail_with_remedy(error);
}
