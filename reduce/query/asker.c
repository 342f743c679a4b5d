#include "reduce/query/asker.h"

#include <pthread.h>
#include <string.h>

#include "base/clock.h"

enum {
    /* Two, so that a long query does not hold up the quick ones. Each query uses all cores by itself. */
    WORKERS = 2,
    FORGOTTEN_AFTER_FRAMES = 600,
};

/* A running query that is overtaken may still finish in this time, so that a moving view gets answers too. */
static const rs_time OVERTAKEN_GRACE = 150 * RS_MILLISECOND;

typedef struct slot {
    const char *name;
    uint32_t number;
    uint64_t used_in_frame;
    rs_query wanted;
    uint64_t ticket; /* the order in which slots began to wait; 0 once `wanted` is taken up */
    bool failed;     /* for `wanted` */
    rs_answer *answer;
    rs_answer *arrived; /* shown from the next frame on, so that a frame sees one answer */

    bool running;
    rs_query running_query;
    rs_time running_since;
    rs_progress progress;
} slot;

struct rs_asker {
    rs_asker_parameters parameters;
    pthread_mutex_t lock;
    pthread_cond_t work_waiting;
    pthread_t workers[WORKERS];
    size_t worker_count;
    bool stopping;
    RS_ARRAY(slot *) slots;
    RS_ARRAY(rs_answer *) replaced;
    uint64_t frame;
    uint64_t tickets;
    bool unsettled;
    rs_error error;
    atomic_bool has_error;
};

static bool is_table(const rs_query *query)
{
    return query->kind == RS_QUERY_MODULE;
}

/* Pictures go before tables, which may read every event and never take the last worker. */
static slot *next_slot(const rs_asker *asker)
{
    size_t running_tables = 0;
    for (size_t index = 0; index < asker->slots.count; index++)
        running_tables += asker->slots.items[index]->running && is_table(&asker->slots.items[index]->running_query);
    slot *best = NULL;
    for (size_t index = 0; index < asker->slots.count; index++) {
        slot *waiting = asker->slots.items[index];
        bool table = is_table(&waiting->wanted);
        if (waiting->ticket == 0 || waiting->running || (table && running_tables + 1 >= WORKERS))
            continue;
        if (!best || (table == is_table(&best->wanted) ? waiting->ticket < best->ticket : !table))
            best = waiting;
    }
    return best;
}

/* Called with the lock held, which it gives up while it works. */
static void answer_slot(rs_asker *asker, slot *asked)
{
    asked->ticket = 0;
    asked->running = true;
    asked->running_query = asked->wanted;
    asked->running_since = rs_clock_now();
    asked->progress.cancelled = false;
    pthread_mutex_unlock(&asker->lock);
    rs_error error = {0};
    rs_answer *answer = rs_source_ask(asker->parameters.source, &asked->running_query, &asked->progress, &error);
    pthread_mutex_lock(&asker->lock);

    asked->running = false;
    if (answer) {
        rs_answer_destroy(&asked->arrived);
        asked->arrived = answer;
    } else if (error.kind != RS_ERROR_CANCELLED) {
        asked->failed = asked->ticket == 0;
        if (!asker->has_error)
            asker->error = error;
        asker->has_error = true;
    }
}

static void *work(void *argument)
{
    rs_asker *asker = argument;
    pthread_mutex_lock(&asker->lock);
    while (!asker->stopping) {
        slot *asked = next_slot(asker);
        if (!asked) {
            pthread_cond_wait(&asker->work_waiting, &asker->lock);
            continue;
        }
        answer_slot(asker, asked);
        pthread_cond_signal(&asker->work_waiting);
        if (asker->parameters.wake && !asker->stopping)
            asker->parameters.wake(asker->parameters.context);
    }
    pthread_mutex_unlock(&asker->lock);
    return NULL;
}

rs_asker *rs_asker_create(const rs_asker_parameters *parameters)
{
    rs_asker *asker = RS_NEW(rs_asker, 1);
    asker->parameters = *parameters;
    pthread_mutex_init(&asker->lock, NULL);
    pthread_cond_init(&asker->work_waiting, NULL);
    while (!parameters->blocking && asker->worker_count < WORKERS &&
           pthread_create(&asker->workers[asker->worker_count], NULL, work, asker) == 0)
        asker->worker_count++;
    return asker;
}

static void free_slot(slot *doomed)
{
    rs_answer_destroy(&doomed->answer);
    rs_answer_destroy(&doomed->arrived);
    free(doomed);
}

static void free_replaced(rs_asker *asker)
{
    while (asker->replaced.count > 0)
        rs_answer_destroy(&asker->replaced.items[--asker->replaced.count]);
}

void rs_asker_destroy(rs_asker **asker)
{
    rs_asker *doomed = *asker;
    if (!doomed)
        return;
    pthread_mutex_lock(&doomed->lock);
    doomed->stopping = true;
    for (size_t index = 0; index < doomed->slots.count; index++)
        doomed->slots.items[index]->progress.cancelled = true;
    pthread_cond_broadcast(&doomed->work_waiting);
    pthread_mutex_unlock(&doomed->lock);
    for (size_t worker = 0; worker < doomed->worker_count; worker++)
        pthread_join(doomed->workers[worker], NULL);

    for (size_t index = 0; index < doomed->slots.count; index++)
        free_slot(doomed->slots.items[index]);
    free_replaced(doomed);
    RS_ARRAY_RELEASE(doomed->slots);
    RS_ARRAY_RELEASE(doomed->replaced);
    pthread_cond_destroy(&doomed->work_waiting);
    pthread_mutex_destroy(&doomed->lock);
    free(doomed);
    *asker = NULL;
}

static void show_arrived(rs_asker *asker, slot *shown)
{
    if (!shown->arrived)
        return;
    RS_ARRAY_PUSH(asker->replaced, shown->answer);
    shown->answer = shown->arrived;
    shown->arrived = NULL;
}

void rs_asker_begin_frame(rs_asker *asker)
{
    pthread_mutex_lock(&asker->lock);
    asker->frame++;
    asker->unsettled = false;
    size_t kept = 0;
    for (size_t index = 0; index < asker->slots.count; index++) {
        slot *old = asker->slots.items[index];
        show_arrived(asker, old);
        if (asker->frame - old->used_in_frame > FORGOTTEN_AFTER_FRAMES && !old->running)
            free_slot(old);
        else
            asker->slots.items[kept++] = old;
    }
    asker->slots.count = kept;
    pthread_mutex_unlock(&asker->lock);
    free_replaced(asker);
}

static slot *find_slot(rs_asker *asker, const char *name, uint32_t number)
{
    for (size_t index = 0; index < asker->slots.count; index++)
        if (asker->slots.items[index]->number == number && strcmp(asker->slots.items[index]->name, name) == 0)
            return asker->slots.items[index];
    slot *fresh = RS_NEW(slot, 1);
    fresh->name = name;
    fresh->number = number;
    RS_ARRAY_PUSH(asker->slots, fresh);
    return fresh;
}

static bool answers(const rs_answer *answer, const rs_query *query)
{
    return answer && rs_query_equal(&answer->query, query);
}

static void want(rs_asker *asker, slot *asked, const rs_query *query)
{
    asked->failed = asked->failed && rs_query_equal(&asked->wanted, query);
    asked->wanted = *query;
    bool under_way = asked->running && !asked->progress.cancelled && rs_query_equal(&asked->running_query, query);
    if (asked->running && !under_way && rs_clock_now() - asked->running_since > OVERTAKEN_GRACE)
        asked->progress.cancelled = true;
    if (under_way || asked->failed || answers(asked->arrived ? asked->arrived : asked->answer, query)) {
        asked->ticket = 0;
    } else if (asked->ticket == 0) {
        asked->ticket = ++asker->tickets;
        pthread_cond_signal(&asker->work_waiting);
    }
}

const rs_answer *rs_asker_get(rs_asker *asker, const char *slot_name, uint32_t number, const rs_query *query)
{
    pthread_mutex_lock(&asker->lock);
    slot *asked = find_slot(asker, slot_name, number);
    asked->used_in_frame = asker->frame;
    want(asker, asked, query);
    if (asker->worker_count == 0 && asked->ticket != 0) {
        answer_slot(asker, asked);
        show_arrived(asker, asked);
    }
    const rs_answer *answer = asked->answer;
    asker->unsettled = asker->unsettled || (!answers(answer, query) && !asked->failed);
    pthread_mutex_unlock(&asker->lock);
    return answer;
}

bool rs_asker_settled(const rs_asker *asker)
{
    return !asker->unsettled;
}

const rs_error *rs_asker_error(const rs_asker *asker)
{
    return asker->has_error ? &asker->error : NULL;
}
