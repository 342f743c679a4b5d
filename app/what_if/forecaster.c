#include "app/what_if/forecaster.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include "app/cli/own_files.h"
#include "trace/store/cache.h"

enum { NICENESS = 5 };

static const rs_time REST = 200 * RS_MILLISECOND; /* longer than a moving slider stays on one notch */

struct rs_forecaster {
    rs_forecaster_parameters given;
    rs_rank_set ranks;
    pthread_t thread;
    rs_script *script; /* the thread's alone, except while it is idle */
    rs_progress progress;

    pthread_mutex_t lock; /* of all below */
    pthread_cond_t changed;
    rs_supposition asked;
    uint64_t serial; /* of that question */
    bool wants_figure;
    bool wants_run;
    struct timespec rested_at;
    rs_supposition to_save;
    bool wants_file;
    bool closing;
    rs_forecaster_task task;
    rs_forecast news;
};

static bool replay(rs_forecaster *self, const rs_supposition *supposition, const char *output,
                   rs_prediction *prediction, rs_error *error)
{
    rs_speedup speedup;
    rs_question question = rs_supposition_question(supposition, &speedup);
    question.output = output;
    question.progress = &self->progress;
    return rs_replay(self->script, &question, prediction, error);
}

static char *make_folder(const rs_forecaster *self, rs_error *error)
{
    rs_cache cache = {.folder = rs_arguments_text(self->given.arguments, "index")};
    bool located = cache.folder || rs_cache_locate(&cache, error);
    char *folder = located ? rs_own_folder_make(cache.folder, "prediction", error) : NULL;
    rs_cache_release(&cache);
    return folder;
}

static rs_arguments arguments_for(const rs_forecaster *self, const char *folder)
{
    rs_arguments kept = {0};
    for (const rs_option *option = rs_study_options; option->name; option++) {
        const char *value = rs_arguments_text(self->given.arguments, option->name);
        if (strcmp(option->name, "index") == 0)
            RS_ARRAY_PUSH(kept.given, (rs_argument){option, folder});
        else if (value && (strcmp(option->name, "memory") == 0 || strcmp(option->name, "threads") == 0))
            RS_ARRAY_PUSH(kept.given, (rs_argument){option, value});
    }
    return kept;
}

static void open_run(rs_forecaster *self, const rs_supposition *supposition, rs_study *run, rs_error *error)
{
    char *folder = make_folder(self, error);
    if (!folder)
        return;
    char *path = rs_text_new("%s/prediction.rks", folder);
    rs_arguments arguments = arguments_for(self, folder);
    if (replay(self, supposition, path, &(rs_prediction){0}, error))
        rs_study_open(run, path, &arguments, RS_STUDY_SUMMARY, &self->progress, error);
    run->path = NULL;
    rs_arguments_release(&arguments);
    free(path);
    rs_own_folder_remove(folder);
}

static void save(rs_forecaster *self, const rs_supposition *supposition, rs_error *outcome)
{
    char *path = rs_own_file_name("rks");
    if (replay(self, supposition, path, &(rs_prediction){0}, outcome))
        rs_error_set(outcome, RS_ERROR_NONE, "Saved as %s", path);
    free(path);
}

static rs_forecast carry_out(rs_forecaster *self, rs_forecaster_task task, const rs_supposition *supposition)
{
    const rs_study *study = self->given.study;
    rs_forecast made = {0};
    if (task == RS_FORECASTER_READING)
        self->script = rs_source_script(study->source, study->window, &self->ranks, &self->progress, &made.failure);
    else if (task == RS_FORECASTER_REPLAYING)
        made.predicted = replay(self, supposition, NULL, &made.prediction, &made.failure);
    else if (task == RS_FORECASTER_OPENING)
        open_run(self, supposition, &made.run, &made.failure);
    else
        save(self, supposition, &made.saving);
    return made;
}

/* Leaves in `made` what nobody wants any more. */
static void publish(rs_forecaster *self, rs_forecast *made, bool current)
{
    if (self->task == RS_FORECASTER_SAVING) {
        self->news.saving = made->saving;
        self->wants_file = false;
    } else if (made->failure.kind == RS_ERROR_CANCELLED || (!current && self->task != RS_FORECASTER_READING)) {
        return;
    } else if (made->failure.kind != RS_ERROR_NONE) {
        self->news.failure = made->failure;
        self->wants_figure = self->wants_run = self->wants_file = false;
    } else if (made->predicted) {
        self->news.predicted = true;
        self->news.prediction = made->prediction;
        self->wants_figure = false;
    } else if (made->run.source) {
        self->news.run = made->run;
        made->run = (rs_study){0};
        self->wants_run = false;
    }
}

static rs_forecaster_task next_task(const rs_forecaster *self)
{
    if (!self->wants_file && !self->wants_figure && !self->wants_run)
        return RS_FORECASTER_IDLE;
    if (!self->script)
        return RS_FORECASTER_READING;
    if (self->wants_file)
        return RS_FORECASTER_SAVING;
    return self->wants_figure ? RS_FORECASTER_REPLAYING : RS_FORECASTER_OPENING;
}

static void restart(rs_progress *progress)
{
    progress->cancelled = false;
    progress->stage = NULL;
    progress->from = progress->to = 0;
    progress->done = progress->total = 0;
}

/* It is called with the lock, and lets go of it meanwhile. */
static void do_task(rs_forecaster *self)
{
    rs_forecaster_task task = self->task;
    rs_supposition supposition = task == RS_FORECASTER_SAVING ? self->to_save : self->asked;
    uint64_t serial = self->serial;
    pthread_mutex_unlock(&self->lock);
    rs_forecast made = carry_out(self, task, &supposition);
    pthread_mutex_lock(&self->lock);
    publish(self, &made, serial == self->serial);
    self->task = next_task(self);
    pthread_mutex_unlock(&self->lock);
    self->given.wake(NULL);
    rs_study_release(&made.run);
    pthread_mutex_lock(&self->lock);
}

/* False if something changes first. */
static bool await_rest(rs_forecaster *self)
{
    uint64_t serial = self->serial;
    struct timespec until = self->rested_at;
    return pthread_cond_timedwait(&self->changed, &self->lock, &until) == ETIMEDOUT && serial == self->serial;
}

static void *work(void *context)
{
    rs_forecaster *self = context;
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    pthread_mutex_lock(&self->lock);
    while (!self->closing) {
        self->task = next_task(self);
        restart(&self->progress);
        if (self->task == RS_FORECASTER_IDLE)
            pthread_cond_wait(&self->changed, &self->lock);
        else if (self->task != RS_FORECASTER_OPENING || await_rest(self))
            do_task(self);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static void release(rs_forecaster *self)
{
    rs_study_release(&self->news.run);
    rs_script_destroy(&self->script);
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

rs_forecaster *rs_forecaster_create(const rs_forecaster_parameters *parameters, rs_error *error)
{
    rs_forecaster *self = RS_NEW(rs_forecaster, 1);
    self->given = *parameters;
    self->ranks = rs_rank_set_all(rs_source_summary(parameters->study->source)->rank_count);
    pthread_mutex_init(&self->lock, NULL);
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&self->changed, &steady);
    pthread_condattr_destroy(&steady);
    errno = pthread_create(&self->thread, NULL, work, self);
    if (errno == 0)
        return self;
    rs_error_set_errno(error, "cannot start a thread to replay %s", parameters->study->path);
    release(self);
    return NULL;
}

void rs_forecaster_destroy(rs_forecaster **forecaster)
{
    rs_forecaster *self = *forecaster;
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    self->closing = true;
    self->progress.cancelled = true;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    release(self);
    *forecaster = NULL;
}

static struct timespec after_rest(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    rs_time nanoseconds = now.tv_nsec + REST;
    return (struct timespec){now.tv_sec + nanoseconds / RS_SECOND, nanoseconds % RS_SECOND};
}

/* `supposition` is null for no question. */
static void change_question(rs_forecaster *self, const rs_supposition *supposition, bool opens)
{
    pthread_mutex_lock(&self->lock);
    rs_study stale = self->news.run;
    self->news = (rs_forecast){.saving = self->news.saving};
    self->serial++;
    self->asked = supposition ? *supposition : (rs_supposition){0};
    self->wants_figure = supposition != NULL;
    self->wants_run = opens;
    self->rested_at = after_rest();
    bool still_needed = self->task == RS_FORECASTER_SAVING ||
                        (self->task == RS_FORECASTER_READING && (supposition || self->wants_file));
    if (!still_needed)
        self->progress.cancelled = true;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    rs_study_release(&stale);
}

void rs_forecaster_ask(rs_forecaster *self, const rs_supposition *supposition, bool opens)
{
    change_question(self, supposition, opens);
}

void rs_forecaster_give_up(rs_forecaster *self)
{
    change_question(self, NULL, false);
}

void rs_forecaster_open(rs_forecaster *self)
{
    pthread_mutex_lock(&self->lock);
    self->wants_run = true;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

void rs_forecaster_save(rs_forecaster *self, const rs_supposition *supposition)
{
    pthread_mutex_lock(&self->lock);
    if (!self->wants_file)
        self->to_save = *supposition;
    self->wants_file = true;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

rs_forecast rs_forecaster_news(rs_forecaster *self)
{
    pthread_mutex_lock(&self->lock);
    rs_forecast news = self->news;
    self->news = (rs_forecast){0};
    news.task = self->task == RS_FORECASTER_IDLE ? next_task(self) : self->task;
    news.share = rs_progress_share(&self->progress);
    pthread_mutex_unlock(&self->lock);
    return news;
}
