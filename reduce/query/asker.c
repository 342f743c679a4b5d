#include "reduce/query/asker.h"

#include <pthread.h>
#include <string.h>
#include <sys/resource.h>

#include "base/clock.h"

enum { FORGOTTEN_AFTER_FRAMES = 600 };

/* An answer within this time is quick. A query that should be may use it up although it was overtaken. */
static const rs_time QUICK = 70 * RS_MILLISECOND;
static const rs_time LONGEST_DRAFT = 120 * RS_MILLISECOND;

/* A query stands still once it has lasted for a frame and a half, within these limits. */
static const rs_time SHORTEST_PAUSE = 35 * RS_MILLISECOND;
static const rs_time LONGEST_PAUSE = 100 * RS_MILLISECOND;

static const rs_time NEVER = INT64_MAX;

typedef enum queue { STAND_INS, PICTURES, TABLES } queue;

/* Each query uses all cores by itself, on threads that inherit the niceness. Pictures have two workers, so that a long
 * query does not hold up the quick ones. */
static const struct duty {
    queue queue;
    int niceness;
} duties[] = {{STAND_INS, 3}, {PICTURES, 5}, {PICTURES, 5}, {TABLES, 19}};

/* A trace on another machine has so many workers for each duty, so that a frame's queries travel together. */
enum { REMOTE_CREWS = 4 };

typedef struct result {
    rs_request request;
    rs_answer *answer;
    void *digest;
} result;

typedef struct slot {
    uint64_t used_in_frame;
    rs_request wanted;
    rs_time still_at; /* when `wanted` will count as standing still */
    uint64_t ticket;  /* the order in which slots began to wait; 0 once `wanted` is taken up */
    bool given_up;    /* on `wanted` */
    bool slow;        /* its last query was */
    rs_error failure; /* why it gave up */
    rs_error told;    /* a copy that no worker touches */
    result shown;
    result arrived; /* shown from the next frame on, so that a frame sees one answer */

    bool running;
    bool overtaken;
    rs_request running_request;
    rs_time running_since;
    rs_progress progress;
} slot;

typedef struct worker {
    rs_asker *asker;
    struct duty duty;
    pthread_t thread;
} worker;

struct rs_asker {
    rs_asker_parameters parameters;
    pthread_mutex_t lock;
    pthread_cond_t work_waiting;
    pthread_cond_t deadlines_changed;
    worker workers[REMOTE_CREWS * RS_COUNT(duties)];
    size_t worker_count; /* all, or none if the asker blocks */
    pthread_t timekeeper;
    bool has_timekeeper;
    bool stopping;
    RS_ARRAY(slot *) slots;
    RS_ARRAY(result) replaced;
    uint64_t frame;
    rs_time frame_began;
    rs_time pause;
    rs_connection connection; /* when the frame began */
    uint64_t tickets;
    const char *withheld; /* a slot name, or null */
    bool unsettled;
    rs_error error;
    atomic_bool has_error;
};

static void release_result(result *doomed)
{
    rs_answer_destroy(&doomed->answer);
    free(doomed->digest);
    *doomed = (result){0};
}

static bool same_request(const rs_request *one, const rs_request *other)
{
    return rs_query_equal(&one->query, &other->query) && one->manner == other->manner;
}

static queue queue_of(const rs_request *request)
{
    if (request->purpose != RS_PURPOSE_FINAL)
        return STAND_INS;
    rs_query_kind kind = request->query.kind;
    return kind == RS_QUERY_MODULE || kind == RS_QUERY_PIPELINE || request->query.exact ? TABLES : PICTURES;
}

static bool is_held_back(const slot *asked, rs_time now)
{
    return asked->slow && asked->wanted.purpose == RS_PURPOSE_FINAL && now < asked->still_at;
}

static slot *next_slot(const rs_asker *asker, queue served)
{
    rs_time now = rs_clock_now();
    slot *oldest = NULL;
    for (size_t index = 0; index < asker->slots.count; index++) {
        slot *asked = asker->slots.items[index];
        bool ready = asked->ticket != 0 && !asked->running && !is_held_back(asked, now);
        if (ready && queue_of(&asked->wanted) == served && (!oldest || asked->ticket < oldest->ticket))
            oldest = asked;
    }
    return oldest;
}

static result work_out(const rs_asker *asker, const rs_request *request, rs_progress *progress, rs_error *error)
{
    result made = {*request, (asker->parameters.blocking ? rs_source_ask : rs_source_glance)(
                                 asker->parameters.source, &request->query, progress, error)};
    if (made.answer && request->digest) {
        made.digest = request->digest(made.answer, request->manner);
        free(made.answer->cells);
        free(made.answer->highlights);
        RS_ARRAY_RELEASE(made.answer->dyed);
        made.answer->cells = made.answer->highlights = NULL;
    }
    return made;
}

/* Called with the lock held, which it gives up while it works. */
static void answer_slot(rs_asker *asker, slot *asked)
{
    asked->ticket = 0;
    asked->running = true;
    asked->overtaken = false;
    asked->running_request = asked->wanted;
    asked->running_since = rs_clock_now();
    asked->progress.cancelled = false;
    pthread_cond_signal(&asker->deadlines_changed);
    pthread_mutex_unlock(&asker->lock);
    rs_error error = {0};
    result made = work_out(asker, &asked->running_request, &asked->progress, &error);
    pthread_mutex_lock(&asker->lock);

    asked->running = false;
    asked->slow = !made.answer || rs_clock_now() - asked->running_since > QUICK + asker->connection.round_trip;
    if (made.answer) {
        if (asked->arrived.answer)
            RS_ARRAY_PUSH(asker->replaced, asked->arrived);
        asked->arrived = made;
        return;
    }
    asked->given_up = asked->ticket == 0 && !asked->overtaken;
    asked->failure = error;
    bool is_private =
        (asked->running_request.fallible || error.kind == RS_ERROR_DISCONNECTED) && !asker->parameters.blocking;
    if (error.kind != RS_ERROR_CANCELLED && !is_private && !asker->has_error) {
        asker->error = error;
        asker->has_error = true;
    }
}

static void *work(void *argument)
{
    const worker *self = argument;
    rs_asker *asker = self->asker;
    /* On Linux this concerns the calling thread alone. If it fails, frames are merely less smooth. */
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + self->duty.niceness);
    pthread_mutex_lock(&asker->lock);
    while (!asker->stopping) {
        slot *asked = next_slot(asker, self->duty.queue);
        if (!asked) {
            pthread_cond_wait(&asker->work_waiting, &asker->lock);
            continue;
        }
        answer_slot(asker, asked);
        pthread_cond_broadcast(&asker->work_waiting);
        bool has_news = asked->arrived.answer || asked->given_up;
        if (has_news && asker->parameters.wake && !asker->stopping)
            asker->parameters.wake(asker->parameters.context);
    }
    pthread_mutex_unlock(&asker->lock);
    return NULL;
}

static rs_time cancelled_at(const rs_asker *asker, const slot *asked)
{
    if (!asked->running || asked->progress.cancelled)
        return NEVER;
    rs_time grace = asked->slow ? 0 : QUICK;
    rs_time travel = asker->connection.round_trip;
    if (asked->running_request.purpose == RS_PURPOSE_DRAFT)
        return RS_MIN(asked->running_since + LONGEST_DRAFT, asked->still_at + grace) + travel;
    grace += asked->slow ? 0 : travel;
    return asked->overtaken ? asked->running_since + grace : NEVER;
}

/* Does what is due, and returns when the next thing is. */
static rs_time meet_deadlines(rs_asker *asker)
{
    rs_time now = rs_clock_now();
    rs_time next = NEVER;
    for (size_t index = 0; index < asker->slots.count; index++) {
        slot *asked = asker->slots.items[index];
        if (cancelled_at(asker, asked) <= now)
            asked->progress.cancelled = true;
        next = RS_MIN(next, cancelled_at(asker, asked));
        if (asked->ticket != 0 && now < asked->still_at)
            next = RS_MIN(next, asked->still_at);
        else if (asked->ticket != 0)
            pthread_cond_broadcast(&asker->work_waiting);
    }
    return next;
}

/* Deadlines need a thread of their own: after a view's last move, no frame may come until an answer does. */
static void *keep_time(void *argument)
{
    rs_asker *asker = argument;
    pthread_mutex_lock(&asker->lock);
    while (!asker->stopping) {
        rs_time next = meet_deadlines(asker);
        struct timespec until = {next / RS_SECOND, next % RS_SECOND};
        if (next == NEVER)
            pthread_cond_wait(&asker->deadlines_changed, &asker->lock);
        else
            pthread_cond_clockwait(&asker->deadlines_changed, &asker->lock, CLOCK_MONOTONIC, &until);
    }
    pthread_mutex_unlock(&asker->lock);
    return NULL;
}

static bool start_threads(rs_asker *asker)
{
    size_t count = asker->connection.host ? RS_COUNT(asker->workers) : RS_COUNT(duties);
    for (; asker->worker_count < count; asker->worker_count++) {
        worker *fresh = &asker->workers[asker->worker_count];
        *fresh = (worker){asker, duties[asker->worker_count % RS_COUNT(duties)]};
        if (pthread_create(&fresh->thread, NULL, work, fresh) != 0)
            return false;
    }
    asker->has_timekeeper = pthread_create(&asker->timekeeper, NULL, keep_time, asker) == 0;
    return asker->has_timekeeper;
}

static void stop_threads(rs_asker *asker)
{
    pthread_mutex_lock(&asker->lock);
    asker->stopping = true;
    for (size_t index = 0; index < asker->slots.count; index++)
        asker->slots.items[index]->progress.cancelled = true;
    pthread_cond_broadcast(&asker->work_waiting);
    pthread_cond_signal(&asker->deadlines_changed);
    pthread_mutex_unlock(&asker->lock);
    while (asker->worker_count > 0)
        pthread_join(asker->workers[--asker->worker_count].thread, NULL);
    if (asker->has_timekeeper)
        pthread_join(asker->timekeeper, NULL);
}

rs_asker *rs_asker_create(const rs_asker_parameters *parameters)
{
    rs_asker *asker = RS_NEW(rs_asker, 1);
    asker->parameters = *parameters;
    asker->connection = rs_source_connection(parameters->source);
    pthread_mutex_init(&asker->lock, NULL);
    pthread_cond_init(&asker->work_waiting, NULL);
    pthread_cond_init(&asker->deadlines_changed, NULL);
    if (!parameters->blocking && !start_threads(asker))
        stop_threads(asker);
    return asker;
}

static void free_slot(slot *doomed)
{
    release_result(&doomed->shown);
    release_result(&doomed->arrived);
    free(doomed);
}

static void free_replaced(rs_asker *asker)
{
    while (asker->replaced.count > 0)
        release_result(&asker->replaced.items[--asker->replaced.count]);
}

void rs_asker_destroy(rs_asker **asker)
{
    rs_asker *doomed = *asker;
    if (!doomed)
        return;
    stop_threads(doomed);
    for (size_t index = 0; index < doomed->slots.count; index++)
        free_slot(doomed->slots.items[index]);
    free_replaced(doomed);
    RS_ARRAY_RELEASE(doomed->slots);
    RS_ARRAY_RELEASE(doomed->replaced);
    pthread_cond_destroy(&doomed->work_waiting);
    pthread_cond_destroy(&doomed->deadlines_changed);
    pthread_mutex_destroy(&doomed->lock);
    free(doomed);
    *asker = NULL;
}

static void show_arrived(rs_asker *asker, slot *asked)
{
    if (!asked->arrived.answer)
        return;
    RS_ARRAY_PUSH(asker->replaced, asked->shown);
    asked->shown = asked->arrived;
    asked->arrived = (result){0};
}

static void measure_pause(rs_asker *asker)
{
    rs_time now = rs_clock_now();
    rs_time interval = now - asker->frame_began;
    bool was_idle = interval > LONGEST_PAUSE;
    asker->pause = was_idle ? SHORTEST_PAUSE : RS_CLAMP(interval * 3 / 2, SHORTEST_PAUSE, LONGEST_PAUSE);
    asker->frame_began = now;
}

void rs_asker_begin_frame(rs_asker *asker)
{
    pthread_mutex_lock(&asker->lock);
    measure_pause(asker);
    asker->connection = rs_source_connection(asker->parameters.source);
    size_t kept = 0;
    for (size_t index = 0; index < asker->slots.count; index++) {
        slot *old = asker->slots.items[index];
        show_arrived(asker, old);
        old->given_up &= old->failure.kind != RS_ERROR_DISCONNECTED || asker->connection.loss;
        if (old->used_in_frame != asker->frame) {
            old->ticket = 0;
            old->overtaken = true;
        }
        if (asker->frame - old->used_in_frame > FORGOTTEN_AFTER_FRAMES && !old->running)
            free_slot(old);
        else
            asker->slots.items[kept++] = old;
    }
    asker->slots.count = kept;
    asker->frame++;
    asker->unsettled = false;
    asker->withheld = NULL;
    free_replaced(asker);
    pthread_cond_signal(&asker->deadlines_changed);
    pthread_mutex_unlock(&asker->lock);
}

static slot *find_slot(rs_asker *asker, const rs_request *request)
{
    for (size_t index = 0; index < asker->slots.count; index++) {
        const rs_request *known = &asker->slots.items[index]->wanted;
        if (known->number == request->number && strcmp(known->slot_name, request->slot_name) == 0)
            return asker->slots.items[index];
    }
    slot *fresh = RS_NEW(slot, 1);
    RS_ARRAY_PUSH(asker->slots, fresh);
    return fresh;
}

static bool answers(const result *made, const rs_request *request)
{
    return made->answer && same_request(&made->request, request);
}

static void want(rs_asker *asker, slot *asked, const rs_request *request)
{
    bool changed = !same_request(&asked->wanted, request);
    asked->used_in_frame = asker->frame;
    asked->wanted = *request;
    if (changed) {
        asked->given_up = false;
        asked->still_at = rs_clock_now() + asker->pause;
    }
    bool under_way = asked->running && !asked->progress.cancelled && same_request(&asked->running_request, request);
    asked->overtaken = !under_way;
    if (under_way || asked->given_up || answers(asked->arrived.answer ? &asked->arrived : &asked->shown, request)) {
        asked->ticket = 0;
    } else if (asked->ticket == 0) {
        asked->ticket = ++asker->tickets;
        pthread_cond_broadcast(&asker->work_waiting);
    }
    if (changed || asked->ticket != 0)
        pthread_cond_signal(&asker->deadlines_changed);
}

void rs_asker_withhold(rs_asker *asker, const char *slot_name)
{
    asker->withheld = slot_name;
}

rs_reply rs_asker_request(rs_asker *asker, const rs_request *request)
{
    if (asker->withheld && strcmp(asker->withheld, request->slot_name) == 0)
        return (rs_reply){0};
    pthread_mutex_lock(&asker->lock);
    slot *asked = find_slot(asker, request);
    want(asker, asked, request);
    if (asker->worker_count == 0 && asked->ticket != 0) {
        answer_slot(asker, asked);
        show_arrived(asker, asked);
    }
    bool awaited = !answers(&asked->shown, request) && !asked->given_up;
    asker->unsettled = asker->unsettled || (awaited && request->purpose != RS_PURPOSE_DRAFT);
    rs_reply reply = {asked->shown.answer, asked->shown.digest, awaited && asked->slow};
    if (asked->given_up && asked->failure.kind != RS_ERROR_CANCELLED && asked->failure.kind != RS_ERROR_DISCONNECTED) {
        asked->told = asked->failure;
        reply.failure = &asked->told;
    }
    pthread_mutex_unlock(&asker->lock);
    return reply;
}

const rs_answer *rs_asker_get(rs_asker *asker, const char *slot_name, uint32_t number, const rs_query *query)
{
    return rs_asker_request(asker, &(rs_request){slot_name, number, *query}).answer;
}

bool rs_asker_settled(const rs_asker *asker)
{
    return !asker->unsettled;
}

const rs_error *rs_asker_error(const rs_asker *asker)
{
    return asker->has_error ? &asker->error : NULL;
}
