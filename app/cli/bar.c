#include "app/cli/bar.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"

enum { BAR_CELLS = 24, NAPS_BEFORE_SHOWING = 30, NAPS_A_REDRAW = 10 };

static const rs_time NAP = 10 * RS_MILLISECOND;
static const char WIPE_LINE[] = "\r\033[K";

struct rs_bar {
    const rs_progress *progress;
    pthread_t thread;
    atomic_bool finished;
};

static void draw(const rs_progress *progress)
{
    double share = rs_progress_share(progress);
    fputs(WIPE_LINE, stderr);
    for (int cell = 0; cell < BAR_CELLS; cell++)
        fputs(cell < (int)(share * BAR_CELLS) ? "█" : "░", stderr);
    fprintf(stderr, " %3.0f%%  %s", 100 * share, progress->stage);
    rs_time left = rs_progress_time_left(progress);
    if (left >= 0)
        fprintf(stderr, ", %.0f s left", rs_seconds(left) + 0.5);
}

static void *animate(void *argument)
{
    rs_bar *bar = argument;
    bool shown = false;
    for (unsigned naps = 0; !bar->finished; naps++) {
        if (naps >= NAPS_BEFORE_SHOWING && naps % NAPS_A_REDRAW == 0 && bar->progress->stage) {
            draw(bar->progress);
            shown = true;
        }
        rs_clock_sleep(NAP);
    }
    if (shown)
        fputs(WIPE_LINE, stderr);
    return NULL;
}

rs_bar *rs_bar_create(const rs_progress *progress)
{
    if (!isatty(STDERR_FILENO))
        return NULL;
    rs_bar *bar = RS_NEW(rs_bar, 1);
    bar->progress = progress;
    if (pthread_create(&bar->thread, NULL, animate, bar) == 0)
        return bar;
    free(bar);
    return NULL;
}

void rs_bar_destroy(rs_bar **bar)
{
    if (!*bar)
        return;
    (*bar)->finished = true;
    pthread_join((*bar)->thread, NULL);
    free(*bar);
    *bar = NULL;
}
