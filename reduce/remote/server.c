#include "reduce/remote/server.h"

#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "base/file.h"
#include "reduce/query/source.h"
#include "reduce/remote/frames.h"
#include "reduce/remote/payloads.h"
#include "reduce/remote/rounding.h"

enum { MOST_TASKS = 256, PROGRESS_MS = 100, IDLE_MS = 10000 };

/* A client pings every second. One that is silent for this long has gone, though its connection may stand for hours. */
static const rs_time LONGEST_SILENCE = 900 * RS_SECOND;

typedef struct shared_ranks {
    rs_rank_set set;
    size_t users;
} shared_ranks;

/* A request under way. Only the server's own thread makes and frees one. */
typedef struct task {
    rs_server *server;
    rs_frame_kind kind;
    uint32_t number;
    rs_opening opening;
    rs_asking asking;
    shared_ranks *ranks;
    rs_progress progress;
    sem_t room; /* for parts of rows */
    pthread_t thread;
    atomic_bool worked; /* only its last frame is still to be sent */
    atomic_bool ended;
} task;

struct rs_server {
    rs_server_parameters parameters;
    rs_source *source; /* a task that opens it runs alone */
    shared_ranks *slots[RS_RANK_SLOTS];
    RS_ARRAY(task *) tasks;
    rs_bytes incoming;
    pthread_mutex_t writing;
    atomic_bool deserted;
};

/* False if it is too large to send. */
static bool send_frame(rs_server *server, rs_frame_kind kind, uint32_t number, rs_codec *writer)
{
    rs_bytes frame = {0};
    bool fits = rs_frame_put(&frame, kind, number, writer, RS_LARGEST_REPLY);
    pthread_mutex_lock(&server->writing);
    if (fits && !server->deserted && !rs_file_write(server->parameters.output, frame.items, frame.count))
        server->deserted = true;
    pthread_mutex_unlock(&server->writing);
    RS_ARRAY_RELEASE(frame);
    return fits;
}

static void send_failure(rs_server *server, uint32_t number, rs_error failure)
{
    rs_codec writer = {0};
    rs_code_error(&writer, &failure);
    send_frame(server, RS_FRAME_FAILURE, number, &writer);
}

static bool open_trace(task *self, rs_codec *answer, rs_error *error)
{
    rs_server *server = self->server;
    rs_store_options options = server->parameters.options;
    options.read.by_thread = self->opening.by_thread;
    options.largest_build = self->opening.may_build ? 0 : options.largest_build;
    rs_source_destroy(&server->source);
    server->source = rs_source_open(server->parameters.path, &options, &self->progress, error);
    if (!server->source)
        return false;
    rs_catalogue catalogue = rs_source_catalogue(server->source);
    rs_code_catalogue(answer, &catalogue);
    rs_catalogue_release(&catalogue);
    return true;
}

static bool send_rows(void *context, const rs_table *rows, rs_error *error)
{
    task *self = context;
    while (!self->progress.cancelled && sem_wait(&self->room) != 0)
        continue;
    if (self->progress.cancelled)
        return rs_fail_cancelled(error);
    rs_table unchanged = *rows;
    rs_codec writer = {.trace = rs_source_summary(self->server->source)};
    rs_code_table(&writer, &unchanged, &self->asking.query);
    return send_frame(self->server, RS_FRAME_ROWS, self->number, &writer) ||
           rs_fail(error, "a row is too large to send");
}

static bool answer_query(task *self, rs_codec *writer, rs_error *error)
{
    rs_source *source = self->server->source;
    rs_answer *answer = rs_source_ask(source, &self->asking.query, &self->progress, error);
    if (!answer)
        return false;
    writer->trace = rs_source_summary(source);
    if (self->asking.may_round && !self->progress.cancelled)
        rs_answer_round(answer, writer->trace);
    bool wanted = !self->progress.cancelled;
    if (wanted)
        rs_code_answer(writer, answer);
    rs_answer_destroy(&answer);
    return wanted || rs_fail_cancelled(error);
}

static bool work(task *self, rs_codec *answer, rs_error *error)
{
    rs_source *source = self->server->source;
    if (self->kind == RS_FRAME_OPEN)
        return open_trace(self, answer, error);
    if (self->kind == RS_FRAME_ASK)
        return answer_query(self, answer, error);
    if (self->kind == RS_FRAME_STREAM)
        return rs_source_stream(source, &self->asking.query, send_rows, self, error);
    bool rebuilt = false;
    bool sound = rs_source_verify(source, &self->progress, &rebuilt, error);
    RS_CODE_FLAG(answer, rebuilt);
    return sound;
}

static void *run_task(void *argument)
{
    task *self = argument;
    /* So that tables yield to pictures here as they do in the client. */
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + (int)self->asking.niceness);
    rs_codec answer = {0};
    rs_error error = {RS_ERROR_FAILED, "the answer is too large to send. Ask for less"};
    bool done = work(self, &answer, &error);
    self->worked = true;
    if (!self->progress.cancelled && !(done && send_frame(self->server, RS_FRAME_ANSWER, self->number, &answer)))
        send_failure(self->server, self->number, error);
    rs_codec_release(&answer);
    self->ended = true;
    return NULL;
}

static void let_go(shared_ranks **ranks)
{
    if (*ranks && --(*ranks)->users == 0) {
        rs_rank_set_release(&(*ranks)->set);
        free(*ranks);
    }
    *ranks = NULL;
}

static void free_task(task *doomed)
{
    let_go(&doomed->ranks);
    rs_arena_release(&doomed->asking.texts);
    sem_destroy(&doomed->room);
    free(doomed);
}

static void cancel(task *doomed)
{
    doomed->progress.cancelled = true;
    sem_post(&doomed->room);
}

static void reap(rs_server *server, bool all)
{
    size_t kept = 0;
    for (size_t index = 0; index < server->tasks.count; index++) {
        task *old = server->tasks.items[index];
        if (!all && !old->ended) {
            server->tasks.items[kept++] = old;
            continue;
        }
        pthread_join(old->thread, NULL);
        free_task(old);
    }
    server->tasks.count = kept;
}

static bool is_working(const rs_server *server, bool on_opening)
{
    for (size_t index = 0; index < server->tasks.count; index++)
        if (!server->tasks.items[index]->worked && (!on_opening || server->tasks.items[index]->kind == RS_FRAME_OPEN))
            return true;
    return false;
}

static shared_ranks *share(rs_rank_set set)
{
    shared_ranks *made = RS_NEW(shared_ranks, 1);
    *made = (shared_ranks){set, 1};
    return made;
}

static void read_query(rs_server *server, task *fresh, rs_codec *reader)
{
    rs_asking *asking = &fresh->asking;
    rs_code_asking(reader, asking);
    rs_query_kind kind = asking->query.kind;
    if (!rs_codec_require(reader,
                          (asking->slot == RS_NONE || server->slots[asking->slot]) &&
                              (fresh->kind == RS_FRAME_ASK || kind == RS_QUERY_MODULE || kind == RS_QUERY_PIPELINE)))
        return;
    if (asking->slot != RS_NONE)
        (fresh->ranks = server->slots[asking->slot])->users++;
    else if (asking->has_ranks)
        fresh->ranks = share(rs_rank_set_all(asking->rank_count));
    asking->query.ranks = fresh->ranks ? &fresh->ranks->set : NULL;
}

static void begin_task(rs_server *server, const rs_frame *frame, rs_codec *reader)
{
    task *fresh = RS_NEW(task, 1);
    *fresh = (task){server, frame->kind, frame->number};
    sem_init(&fresh->room, 0, RS_PARTS_AHEAD);
    if (frame->kind == RS_FRAME_OPEN) {
        rs_code_opening(reader, &fresh->opening);
        rs_codec_require(reader, !is_working(server, false));
        for (size_t slot = 0; slot < RS_RANK_SLOTS; slot++)
            let_go(&server->slots[slot]);
    } else if (frame->kind != RS_FRAME_VERIFY) {
        read_query(server, fresh, reader);
    }
    if (!reader->failed && server->tasks.count < MOST_TASKS &&
        pthread_create(&fresh->thread, NULL, run_task, fresh) == 0) {
        RS_ARRAY_PUSH(server->tasks, fresh);
        return;
    }
    if (!reader->failed)
        send_failure(server, frame->number, (rs_error){RS_ERROR_FAILED, "no further thread can be started"});
    free_task(fresh);
}

static void keep_ranks(rs_server *server, uint32_t slot, rs_codec *reader)
{
    if (!rs_codec_require(reader, slot < RS_RANK_SLOTS))
        return;
    let_go(&server->slots[slot]);
    server->slots[slot] = share((rs_rank_set){0});
    rs_code_ranks(reader, &server->slots[slot]->set);
}

static void steer_task(const rs_server *server, const rs_frame *frame)
{
    for (size_t index = 0; index < server->tasks.count; index++) {
        task *running = server->tasks.items[index];
        if (running->number == frame->number && frame->kind == RS_FRAME_CANCEL)
            cancel(running);
        else if (running->number == frame->number)
            sem_post(&running->room);
    }
}

/* False if the frame breaks the protocol. */
static bool heed(rs_server *server, rs_frame *frame)
{
    bool open = !is_working(server, true) && server->source;
    rs_codec reader = rs_frame_read(frame, open ? rs_source_summary(server->source) : NULL);
    if (frame->kind == RS_FRAME_PING)
        send_frame(server, RS_FRAME_PING, frame->number, &(rs_codec){0});
    else if (frame->kind == RS_FRAME_CANCEL || frame->kind == RS_FRAME_MORE)
        steer_task(server, frame);
    else if (rs_codec_require(&reader, frame->kind <= RS_FRAME_RANKS && (open || frame->kind == RS_FRAME_OPEN)))
        frame->kind == RS_FRAME_RANKS ? keep_ranks(server, frame->number, &reader) : begin_task(server, frame, &reader);
    return rs_codec_release(&reader);
}

static void tell_progress(rs_server *server)
{
    for (size_t index = 0; index < server->tasks.count; index++) {
        const task *running = server->tasks.items[index];
        const char *stage = running->progress.stage;
        if (!stage || running->worked || running->progress.cancelled)
            continue;
        rs_headway headway = {.share = RS_CLAMP(rs_progress_share(&running->progress), 0, 1)};
        snprintf(headway.stage, sizeof headway.stage, "%s", stage);
        rs_codec writer = {0};
        rs_code_headway(&writer, &headway);
        send_frame(server, RS_FRAME_PROGRESS, running->number, &writer);
    }
}

static bool heed_all(rs_server *server, rs_error *error)
{
    rs_frame frame;
    rs_framing framing;
    do
        framing = rs_frame_take(&server->incoming, RS_LARGEST_REQUEST, &frame);
    while (framing == RS_FRAME_WHOLE && heed(server, &frame));
    return framing == RS_FRAME_PARTIAL ||
           rs_fail(error, "serve got something that is no request. Use `rankscape view HOST:PATH`, which starts it");
}

rs_server *rs_server_create(const rs_server_parameters *parameters)
{
    rs_server *server = RS_NEW(rs_server, 1);
    server->parameters = *parameters;
    pthread_mutex_init(&server->writing, NULL);
    return server;
}

bool rs_server_run(rs_server *server, rs_error *error)
{
    char *greeting = rs_text_new("\n" RS_GREETING "%d " RS_VERSION "\n", RS_PROTOCOL);
    server->deserted = !rs_file_write(server->parameters.output, greeting, strlen(greeting));
    free(greeting);
    rs_time heard_at = rs_clock_now();
    for (rs_time told_at = heard_at; !server->deserted && rs_clock_now() - heard_at < LONGEST_SILENCE;) {
        if (poll(&(struct pollfd){server->parameters.input, POLLIN}, 1, server->tasks.count ? PROGRESS_MS : IDLE_MS) >
            0) {
            if (!rs_bytes_receive(&server->incoming, server->parameters.input))
                break;
            heard_at = rs_clock_now();
        }
        reap(server, false);
        if (!heed_all(server, error))
            return false;
        if (rs_clock_now() - told_at >= PROGRESS_MS * RS_MILLISECOND) {
            tell_progress(server);
            told_at = rs_clock_now();
        }
    }
    return true;
}

void rs_server_destroy(rs_server **server)
{
    rs_server *doomed = *server;
    if (!doomed)
        return;
    for (size_t index = 0; index < doomed->tasks.count; index++)
        cancel(doomed->tasks.items[index]);
    reap(doomed, true);
    for (size_t slot = 0; slot < RS_RANK_SLOTS; slot++)
        let_go(&doomed->slots[slot]);
    rs_source_destroy(&doomed->source);
    RS_ARRAY_RELEASE(doomed->tasks);
    RS_ARRAY_RELEASE(doomed->incoming);
    pthread_mutex_destroy(&doomed->writing);
    free(doomed);
    *server = NULL;
}
