/* Watches a recording's path on a thread, and opens it again whenever it has changed. That takes at most a quarter of
 * the cores' time, and once the run is over it sleeps until the path is replaced. */
#pragma once

#include "app/panels/live.h"
#include "app/window/settings.h"

typedef struct rs_watch rs_watch;

/* One state of the recording. Release its study. */
typedef struct rs_edition {
    rs_live_phase phase;
    rs_study study;   /* its window is the part to show. It has no source if the path is gone, or there is `trouble` */
    bool begins;      /* another run, or the first. Only then does the study heed --ranks and --filter, */
    rs_view view;     /* and this is the view to start with */
    rs_error trouble; /* why a later state cannot be opened; or before the first, why there will be none */
} rs_edition;

/* Finds the mistakes of a request to follow that show without reading the trace. */
bool rs_watch_check(const rs_window_request *request, rs_error *error);

/* Both must outlive it. It wakes the display when it has an edition, or another reason to wait. */
rs_watch *rs_watch_create(const rs_window_request *request, const rs_window_settings *settings, rs_error *error);
void rs_watch_destroy(rs_watch **watch);

/* Gives each edition once. The next is not made before rs_watch_resume. */
bool rs_watch_take(rs_watch *watch, rs_edition *edition);
void rs_watch_resume(rs_watch *watch);

/* Until the first edition: what is waited for, and how far an opening is. That is null while there is none. */
rs_error rs_watch_reason(rs_watch *watch);
const rs_progress *rs_watch_progress(const rs_watch *watch);
