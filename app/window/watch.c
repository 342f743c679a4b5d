#include "app/window/watch.h"

#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/window/display.h"
#include "app/window/reopening.h"
#include "app/window/sighting.h"
#include "base/clock.h"
#include "base/parallel.h"
#include "reduce/remote/address.h"
#include "trace/format.h"

static const rs_time BETWEEN_LOOKS = 100 * RS_MILLISECOND;
static const rs_time BETWEEN_EDITIONS = 500 * RS_MILLISECOND;
static const rs_time STALLED_AFTER = 5 * RS_SECOND;
static const rs_time DEAD_AFTER = 2 * RS_SECOND; /* ranks outlive their recorder for a moment */
static const rs_time FOREVER = INT64_MAX;

/* Opening may take one part in so many of all cores' time, and looking one part of a core's. */
enum { OPENING_PARTS = 4, LOOKING_PARTS = 20, NICENESS = 5 };

/* The last edition that had a source. */
typedef struct given {
    rs_live_phase phase; /* RS_LIVE_OFF before the first */
    rs_sighting sighting;
    uint32_t rank_count;
    uint64_t events;
    rs_time edge;
} given;

struct rs_watch {
    const rs_window_request *request;
    const rs_window_settings *settings;
    pthread_t thread;
    int bell; /* rung by the window */
    rs_progress progress;
    atomic_bool opening;
    atomic_bool ready; /* the edition is the window's to take */
    atomic_bool held;  /* until the window resumes */
    rs_edition edition;
    pthread_mutex_t lock; /* of the reason */
    rs_error reason;

    /* The thread's own. */
    int alarm;
    given given;
    rs_time due; /* for the next opening, unless the path is replaced */
    rs_sighting tried;
    rs_live_phase tried_phase;
    bool has_events; /* at the last try */
    uint64_t events;
    rs_time appeared_at; /* when it first had some */
    rs_time grew_at;     /* or came, or went */
};

static bool check_options(const rs_window_request *request, rs_error *error)
{
    static const char *const timed[] = {"from", "to", "zoom", "at", "measure", "tour"};
    if (!request->path)
        return rs_fail_usage(error, "--follow needs the recording to follow: rankscape view run.rks --follow");
    if (request->second_path)
        return rs_fail_usage(error, "--follow takes one recording. Compare two once both runs have ended");
    for (size_t index = 0; index < RS_COUNT(timed); index++)
        if (rs_arguments_has(request->arguments, timed[index]))
            return rs_fail_usage(error, "--%s is about fixed times, and --follow moves on. Leave out one of them",
                                 timed[index]);
    return true;
}

bool rs_watch_check(const rs_window_request *request, rs_error *error)
{
    if (!check_options(request, error))
        return false;
    if (rs_is_address(request->path))
        return rs_fail_usage(error, "--follow needs a recording on this machine, and %s is on another", request->path);
    struct stat status;
    if (stat(request->path, &status) != 0)
        return errno == ENOENT || rs_format_detect(request->path, error);
    if (rs_sighting_of(request->path).recording)
        return true;
    if (rs_format_detect(request->path, error))
        return rs_fail_usage(error, "%s is no recording of `rankscape record`, and only those grow. Leave out --follow",
                             request->path);
    /* `record` makes its folder before it marks it, and replaces an empty file. */
    bool young = S_ISDIR(status.st_mode) && time(NULL) - status.st_ctime <= 1;
    if (!young && !(S_ISREG(status.st_mode) && status.st_size == 0))
        return false;
    *error = (rs_error){0};
    return true;
}

/* Until the bell or the alarm, which may be -1, rings or the time is up. */
static void doze(rs_watch *self, rs_time longest, int alarm)
{
    struct pollfd waited[] = {{self->bell, POLLIN}, {alarm, POLLIN}};
    struct timespec time = {longest / RS_SECOND, longest % RS_SECOND};
    eventfd_t rings;
    if (!self->progress.cancelled && ppoll(waited, RS_COUNT(waited), longest == FOREVER ? NULL : &time, NULL) > 0)
        eventfd_read(self->bell, &rings);
}

static void rest_until(rs_watch *self, rs_time due)
{
    for (rs_time now; !self->progress.cancelled && (now = rs_clock_now()) < due;)
        doze(self, due - now, -1);
}

static void publish(rs_watch *self, const rs_edition *edition)
{
    self->edition = *edition;
    self->held = true;
    self->ready = true;
    rs_display_wake(NULL);
    while (self->held && !self->progress.cancelled)
        doze(self, FOREVER, -1);
}

static void explain(rs_watch *self, const char *reason)
{
    pthread_mutex_lock(&self->lock);
    bool changed = strcmp(self->reason.message, reason) != 0;
    rs_error_set(&self->reason, RS_ERROR_NONE, "%s", reason);
    pthread_mutex_unlock(&self->lock);
    if (changed && self->given.phase == RS_LIVE_OFF)
        rs_display_wake(NULL);
}

static rs_live_phase judge(const rs_watch *self, const rs_sighting *seen, rs_time now)
{
    rs_time quiet = now - self->grew_at;
    if (!seen->recording)
        return quiet >= DEAD_AFTER ? RS_LIVE_DELETED : RS_LIVE_GROWING;
    if (!seen->folder)
        return RS_LIVE_ENDED;
    bool seen_alive = self->given.phase == RS_LIVE_GROWING || self->events != self->given.events;
    bool may_be_dead = self->has_events && (quiet >= DEAD_AFTER || !seen_alive || self->given.phase == RS_LIVE_OFF);
    if (may_be_dead && rs_sighting_deserted(self->request->path))
        return RS_LIVE_KILLED;
    return quiet >= STALLED_AFTER ? RS_LIVE_STALLED : RS_LIVE_GROWING;
}

/* Packing gives a run another identity, and a new folder may get that of an old one. */
static bool continues(const given *before, const rs_sighting *seen, const rs_summary *summary)
{
    bool same_place = !seen->folder || seen->identity == before->sighting.identity;
    bool shrank = seen->folder && summary->events < before->events;
    return before->sighting.folder && same_place && !shrank && summary->rank_count == before->rank_count &&
           summary->duration >= before->edge / 2;
}

static void note_events(rs_watch *self, const rs_summary *summary, rs_time now)
{
    if (!self->has_events)
        self->appeared_at = now;
    if (!self->has_events || summary->events != self->events)
        self->grew_at = now;
    self->has_events = true;
    self->events = summary->events;
}

static void bound(rs_edition *edition, rs_time least_edge, rs_time reading)
{
    rs_study *study = &edition->study;
    if (edition->phase != RS_LIVE_GROWING)
        return;
    rs_time edge = RS_MAX(rs_reopen_edge(study->source, reading), least_edge);
    study->window.to = RS_MIN(study->window.to, RS_MIN(edge, rs_source_summary(study->source)->duration - 1));
    study->window.to = RS_MAX(study->window.to, study->window.from + 1);
}

/* False also if the path was replaced meanwhile, when it may have lacked any part. That is no trouble. */
static bool open_study(rs_watch *self, const rs_sighting *seen, bool chooses, rs_edition *edition)
{
    rs_study_release(&edition->study);
    self->progress.to = 0;
    self->progress.stage = NULL;
    self->opening = true;
    if (self->given.phase == RS_LIVE_OFF)
        rs_display_wake(NULL);
    rs_reopening reopening = {self->request, seen->folder, chooses, &self->progress};
    bool opened = rs_reopen(&edition->study, &reopening, &edition->trouble);
    self->opening = false;
    if (rs_sighting_of(self->request->path).identity == seen->identity)
        return opened;
    edition->trouble = (rs_error){0};
    return false;
}

/* The options are held against the run only once all its ranks are there. */
static bool begin_run(rs_watch *self, const rs_sighting *seen, rs_edition *edition, rs_time began)
{
    const rs_summary *summary = rs_source_summary(edition->study.source);
    bool gathering = summary->problems[RS_PROBLEM_MISSING_STREAMS] > 0 && began - self->appeared_at < STALLED_AFTER;
    if (edition->phase == RS_LIVE_GROWING && (gathering || summary->duration <= edition->study.window.from + 1)) {
        explain(self, "Waiting for all ranks to start.");
        return false;
    }
    const rs_arguments *arguments = self->request->arguments;
    bool chooses = rs_arguments_has(arguments, "ranks") || rs_arguments_has(arguments, "filter");
    bool opened = !chooses || open_study(self, seen, true, edition);
    if (opened)
        bound(edition, 0, rs_clock_now() - began);
    return opened &&
           rs_window_first_view(&edition->view, self->settings, self->request, &edition->study, &edition->trouble);
}

static bool make_edition(rs_watch *self, const rs_sighting *seen, rs_edition *edition)
{
    rs_time began = rs_clock_now();
    if (!open_study(self, seen, false, edition))
        return false;
    const rs_summary *summary = rs_source_summary(edition->study.source);
    note_events(self, summary, rs_clock_now());
    edition->phase = self->tried_phase = judge(self, seen, rs_clock_now());
    edition->begins = !continues(&self->given, seen, summary);
    if (edition->begins)
        return begin_run(self, seen, edition, began);
    bound(edition, self->given.edge, rs_clock_now() - began);
    return summary->events != self->given.events || edition->phase != self->given.phase;
}

/* A folder that cannot be opened has mostly just no event yet. Once the options have been tried, waiting is no use. */
static void tell_trouble(rs_watch *self, const rs_sighting *seen, const rs_edition *failed)
{
    const char *message = failed->trouble.message;
    bool eventless = seen->folder && strstr(message, "no event yet");
    bool lasting = !seen->folder || failed->begins;
    bool known = strcmp(rs_watch_reason(self).message, message) == 0;
    explain(self, eventless ? "Waiting for the first rank to get through MPI_Init." : message);
    if (self->given.phase == RS_LIVE_OFF ? lasting : !eventless && !known)
        publish(self, &(rs_edition){seen->folder ? self->given.phase : RS_LIVE_ENDED, .trouble = failed->trouble});
}

static rs_time processor_time(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return used.tv_sec * RS_SECOND + used.tv_nsec;
}

/* It is charged with all that the process does meanwhile, but not with waiting for cores that the run is using. */
static void reopen(rs_watch *self, const rs_sighting *seen)
{
    rs_time used_before = processor_time();
    rs_time began = rs_clock_now();
    rs_edition edition = {0};
    bool made = make_edition(self, seen, &edition);
    /* Each opening has new threads, and in time every heap of the allocator would keep an indexer's buffers. */
    malloc_trim(0);
    rs_time cost = (processor_time() - used_before) / rs_core_count();
    self->due = began + RS_MAX(OPENING_PARTS * cost, made ? BETWEEN_EDITIONS : 0);
    if (made) {
        const rs_summary *summary = rs_source_summary(edition.study.source);
        self->given = (given){edition.phase, *seen, summary->rank_count, summary->events, edition.study.window.to};
        explain(self, "");
        publish(self, &edition);
    } else {
        rs_study_release(&edition.study);
        if (edition.trouble.kind != RS_ERROR_NONE && !self->progress.cancelled)
            tell_trouble(self, seen, &edition);
    }
}

static void miss(rs_watch *self, rs_live_phase phase)
{
    explain(self, "Waiting for `rankscape record` to start this recording.");
    bool went_on = self->given.phase == RS_LIVE_GROWING || self->given.phase == RS_LIVE_STALLED;
    if (phase != RS_LIVE_DELETED || !went_on)
        return;
    self->given.phase = phase;
    publish(self, &(rs_edition){phase});
}

/* True if nothing more will happen unless the path is replaced. */
static bool look(rs_watch *self, rs_time *cost)
{
    rs_time now = rs_clock_now();
    rs_sighting seen = rs_sighting_of(self->request->path);
    *cost = rs_clock_now() - now;
    if (seen.identity != self->tried.identity) {
        self->has_events = false;
        self->grew_at = now;
    } else if (now < self->due) {
        return false;
    }
    rs_live_phase phase = judge(self, &seen, now);
    bool changed = seen.stamp != self->tried.stamp || phase != self->tried_phase;
    bool is_shown = seen.stamp == self->given.sighting.stamp && phase == self->given.phase;
    self->tried = seen;
    self->tried_phase = phase;
    if (!seen.recording)
        miss(self, phase);
    else if (changed && !is_shown)
        reopen(self, &seen);
    /* Where locks do not reach from node to node, a run seems killed in every pause, and must be seen to go on. */
    bool over = phase == RS_LIVE_ENDED || phase == RS_LIVE_DELETED ||
                (phase == RS_LIVE_KILLED && now - self->grew_at >= STALLED_AFTER);
    return over && !changed && self->given.phase != RS_LIVE_OFF;
}

static void *work(void *context)
{
    rs_watch *self = context;
    /* On Linux this concerns the calling thread alone, and those that it starts. */
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    self->alarm = rs_sighting_open_alarm();
    while (!self->progress.cancelled) {
        rs_time cost;
        bool alarmed = rs_sighting_set_alarm(self->alarm, self->request->path);
        if (look(self, &cost))
            doze(self, alarmed ? FOREVER : STALLED_AFTER, self->alarm);
        rest_until(self, rs_clock_now() + RS_MAX(BETWEEN_LOOKS, LOOKING_PARTS * cost));
    }
    if (self->alarm >= 0)
        close(self->alarm);
    return NULL;
}

static void release(rs_watch *self)
{
    if (self->ready)
        rs_study_release(&self->edition.study);
    if (self->bell >= 0)
        close(self->bell);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

rs_watch *rs_watch_create(const rs_window_request *request, const rs_window_settings *settings, rs_error *error)
{
    rs_watch *self = RS_NEW(rs_watch, 1);
    self->request = request;
    self->settings = settings;
    pthread_mutex_init(&self->lock, NULL);
    self->bell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (self->bell >= 0) {
        errno = pthread_create(&self->thread, NULL, work, self);
        if (errno == 0)
            return self;
    }
    rs_error_set_errno(error, "cannot start a thread to follow %s", request->path);
    release(self);
    return NULL;
}

void rs_watch_destroy(rs_watch **watch)
{
    rs_watch *self = *watch;
    if (!self)
        return;
    self->progress.cancelled = true;
    eventfd_write(self->bell, 1);
    pthread_join(self->thread, NULL);
    release(self);
    *watch = NULL;
}

bool rs_watch_take(rs_watch *watch, rs_edition *edition)
{
    if (!watch->ready)
        return false;
    *edition = watch->edition;
    watch->ready = false;
    return true;
}

void rs_watch_resume(rs_watch *watch)
{
    watch->held = false;
    eventfd_write(watch->bell, 1);
}

rs_error rs_watch_reason(rs_watch *watch)
{
    pthread_mutex_lock(&watch->lock);
    rs_error reason = watch->reason;
    pthread_mutex_unlock(&watch->lock);
    return reason;
}

const rs_progress *rs_watch_progress(const rs_watch *watch)
{
    return watch->opening ? &watch->progress : NULL;
}
