#include "app/panels/lineups.h"

#include <errno.h>
#include <pthread.h>

enum { KEPT_LINEUPS = 16 };

/* All that a set depends on. */
typedef struct recipe {
    rs_order order;
    bool widened;
    char terms[RS_FILTER_SIZE]; /* those of the filter that are about ranks */
} recipe;

typedef struct lineup {
    recipe recipe;
    const rs_rank_set *ranks; /* null while the place is free */
    rs_rank_set own;
    uint64_t used;
} lineup;

typedef struct job {
    bool running;
    pthread_t thread;
    recipe recipe;
    rs_progress progress;
    atomic_bool ended;
    rs_rank_set ranks;
    rs_error error;
} job;

struct rs_lineups {
    rs_lineups_parameters parameters;
    rs_window bounds;
    lineup kept[KEPT_LINEUPS];
    uint64_t uses;
    job job;
    recipe wanted;
    char wanted_filter[RS_FILTER_SIZE]; /* that its terms were taken from */
    recipe given;
    char given_filter[RS_FILTER_SIZE];
};

static bool same_recipe(const recipe *one, const recipe *other)
{
    return rs_order_equal(&one->order, &other->order) && one->widened == other->widened &&
           strcmp(one->terms, other->terms) == 0;
}

static void read_wish(rs_lineups *self, const rs_view *view)
{
    self->wanted.order = view->order;
    self->wanted.widened = view->widened;
    if (strcmp(self->wanted_filter, view->filter) == 0)
        return;
    memcpy(self->wanted_filter, view->filter, RS_FILTER_SIZE);
    rs_terms terms = {0};
    rs_error unused;
    self->wanted.terms[0] = '\0';
    rs_terms_parse(&terms, view->filter, &unused);
    for (size_t index = 0; index < terms.count; index++)
        if (terms.items[index].subject & RS_FILTER_RANKS)
            rs_terms_add(self->wanted.terms, terms.items[index].text, &unused);
    rs_terms_release(&terms);
}

static const rs_rank_set *give(rs_lineups *self, lineup *known)
{
    known->used = ++self->uses;
    self->given = self->wanted;
    memcpy(self->given_filter, self->wanted_filter, RS_FILTER_SIZE);
    return known->ranks;
}

rs_lineups *rs_lineups_create(const rs_lineups_parameters *parameters, const rs_view *first)
{
    rs_lineups *self = RS_NEW(rs_lineups, 1);
    self->parameters = *parameters;
    self->bounds = first->bounds;
    read_wish(self, first);
    self->kept[0] = (lineup){self->wanted, parameters->first};
    give(self, &self->kept[0]);
    return self;
}

void rs_lineups_destroy(rs_lineups **lineups)
{
    rs_lineups *self = *lineups;
    if (!self)
        return;
    self->job.progress.cancelled = true;
    if (self->job.running)
        pthread_join(self->job.thread, NULL);
    rs_rank_set_release(&self->job.ranks);
    for (size_t place = 0; place < KEPT_LINEUPS; place++)
        rs_rank_set_release(&self->kept[place].own);
    free(self);
    *lineups = NULL;
}

static void *work(void *context)
{
    rs_lineups *self = context;
    job *task = &self->job;
    rs_source *source = self->parameters.source;
    rs_rank_set all = rs_rank_set_all(rs_source_summary(source)->rank_count);
    rs_lineup_goal goal = {source, task->recipe.widened ? &all : self->parameters.scope, task->recipe.terms,
                           task->recipe.order, self->bounds};
    rs_lineup_make(&task->ranks, &goal, &task->progress, &task->error);
    task->ended = true;
    if (self->parameters.wake)
        self->parameters.wake(NULL);
    return NULL;
}

static void start_job(rs_lineups *self, rs_error *error)
{
    self->job = (job){.recipe = self->wanted};
    errno = pthread_create(&self->job.thread, NULL, work, self);
    self->job.running = errno == 0 || rs_fail_errno(error, "cannot start a thread to line the ranks up");
}

/* What an overtaken job has made is dropped, as it may have been cut short. */
static void end_job(rs_lineups *self, rs_error *error)
{
    job *task = &self->job;
    pthread_join(task->thread, NULL);
    if (task->progress.cancelled) {
        rs_rank_set_release(&task->ranks);
    } else if (task->ranks.count == 0) {
        *error = task->error;
    } else {
        lineup *oldest = self->kept;
        for (lineup *known = self->kept; known < self->kept + KEPT_LINEUPS; known++)
            oldest = known->used < oldest->used ? known : oldest;
        rs_rank_set_release(&oldest->own);
        *oldest = (lineup){task->recipe, &oldest->own, task->ranks};
    }
    *task = (job){0};
}

const rs_rank_set *rs_lineups_get(rs_lineups *self, const rs_view *view, rs_error *error)
{
    *error = (rs_error){0};
    read_wish(self, view);
    if (self->job.running && !same_recipe(&self->job.recipe, &self->wanted))
        self->job.progress.cancelled = true;
    if (self->job.ended)
        end_job(self, error);
    for (lineup *known = self->kept; known < self->kept + KEPT_LINEUPS; known++)
        if (known->ranks && same_recipe(&known->recipe, &self->wanted))
            return give(self, known);
    if (!self->job.running && error->kind == RS_ERROR_NONE)
        start_job(self, error);
    return NULL;
}

void rs_lineups_revert(const rs_lineups *self, rs_view *view)
{
    view->order = self->given.order;
    view->widened = self->given.widened;
    memcpy(view->filter, self->given_filter, RS_FILTER_SIZE);
}
