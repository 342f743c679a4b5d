#include "app/mpi/logbook.h"

#include <pthread.h>

#include "app/cli/say.h"
#include "base/clock.h"
#include "base/memory.h"

/* The pauses grow, so that a job of hours has a log of some dozen lines. */
enum { SPENT_A_PAUSE = 8 };

static const rs_time NAP = 10 * RS_MILLISECOND;
static const rs_time SHORTEST_PAUSE = 10 * RS_SECOND;

struct rs_logbook {
    const rs_progress *progress;
    pthread_t thread;
    atomic_bool finished;
};

static void *keep(void *argument)
{
    const rs_logbook *logbook = argument;
    rs_time start = rs_clock_now();
    for (rs_time due = SHORTEST_PAUSE; !logbook->finished; rs_clock_sleep(NAP)) {
        rs_time spent = rs_clock_now() - start;
        const char *stage = logbook->progress->stage;
        if (spent < due || !stage)
            continue;
        rs_say("%.0f%% after %.0f s: %s", 100 * rs_progress_share(logbook->progress), rs_seconds(spent), stage);
        due = spent + RS_MAX(SHORTEST_PAUSE, spent / SPENT_A_PAUSE);
    }
    return NULL;
}

rs_logbook *rs_logbook_create(const rs_progress *progress)
{
    rs_logbook *logbook = RS_NEW(rs_logbook, 1);
    logbook->progress = progress;
    if (pthread_create(&logbook->thread, NULL, keep, logbook) == 0)
        return logbook;
    free(logbook);
    return NULL;
}

void rs_logbook_destroy(rs_logbook **logbook)
{
    if (!*logbook)
        return;
    (*logbook)->finished = true;
    pthread_join((*logbook)->thread, NULL);
    free(*logbook);
    *logbook = NULL;
}
