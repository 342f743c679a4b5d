#include "app/window/loader.h"

#include <errno.h>
#include <pthread.h>

#include "app/cli/pairing.h"
#include "app/panels/actions.h"
#include "app/panels/live_control.h"
#include "app/panels/panels.h"
#include "app/window/title.h"
#include "base/clock.h"

static const rs_time BETWEEN_FRAMES = 100 * RS_MILLISECOND; /* leaves the cores to indexing */
static const rs_time QUIET_START = 150 * RS_MILLISECOND;    /* a trace that opens sooner shows no bar */

typedef struct job {
    rs_loading *loading;
    rs_progress progress;
    rs_error error;
    atomic_bool ended;
} job;

static bool open_study(job *work, rs_study *study, const char *path)
{
    rs_study_span span = work->loading->course.lesson ? RS_STUDY_WORK_SUMMARY : RS_STUDY_SHOWN;
    return rs_study_open(study, path, work->loading->request->arguments, span, &work->progress, &work->error);
}

static void open_second(job *work)
{
    rs_loading *loading = work->loading;
    if (open_study(work, &loading->second, loading->request->second_path) &&
        rs_pairing_apply(&loading->view, &loading->study, &loading->second, loading->request->arguments, &work->error))
        rs_board_open(&loading->view.board, &rs_chart_differences);
}

static void *load(void *context)
{
    job *work = context;
    rs_loading *loading = work->loading;
    const rs_window_request *request = loading->request;
    bool opened = open_study(work, &loading->study, request->path) &&
                  rs_window_first_view(&loading->view, loading->settings, request, &loading->study, &work->error);
    if (opened && request->second_path)
        open_second(work);
    if (opened && loading->course.lesson)
        rs_course_work_open(&loading->course, &loading->study, &work->progress, &work->error);
    work->ended = true;
    rs_display_wake(NULL);
    return NULL;
}

static bool wants_to_cancel(rs_display *display)
{
    rs_controls controls;
    while (rs_display_next(display, &controls))
        if (rs_action_of(controls.key) == RS_ACTION_DISMISS || rs_action_of(controls.key) == RS_ACTION_QUIT)
            return true;
    return rs_display_closed(display);
}

static bool show_until_ended(job *work, rs_display *display, rs_ui *ui, rs_error *error)
{
    rs_time start = rs_clock_now();
    while (!work->ended) {
        rs_screen screen = rs_display_screen(display);
        rs_controls controls = rs_display_controls(display);
        if (!rs_fonts_update(&ui->fonts, ui->toolkit, screen.scale, error))
            return false;
        rs_ui_begin_pass(ui, screen, &controls, work->loading->settings->staging.wanted.theme);
        if (controls.clock - start > QUIET_START)
            rs_panel_opening(ui, work->loading->name, &work->progress);
        rs_ui_end_pass(ui);
        rs_display_clear(display, ui->palette->surface);
        rs_toolkit_draw(ui->toolkit);
        rs_display_present(display, ui->cursor);
        rs_display_wait(display, BETWEEN_FRAMES);
        if (wants_to_cancel(display))
            return rs_fail_cancelled(error);
    }
    return true;
}

/* `progress` is null unless the recording is being indexed. */
static bool show_waiting(const rs_loading *loading, const rs_progress *progress, rs_display *display, rs_ui *ui,
                         rs_error *error)
{
    rs_screen screen = rs_display_screen(display);
    rs_controls controls = rs_display_controls(display);
    rs_error reason = rs_watch_reason(loading->watch);
    if (!rs_fonts_update(&ui->fonts, ui->toolkit, screen.scale, error))
        return false;
    rs_ui_begin_pass(ui, screen, &controls, loading->settings->staging.wanted.theme);
    if (progress)
        rs_panel_opening(ui, loading->name, progress);
    else if (*reason.message)
        rs_panel_awaiting(ui, loading->name, reason.message);
    rs_ui_end_pass(ui);
    rs_display_clear(display, ui->palette->surface);
    rs_toolkit_draw(ui->toolkit);
    rs_display_present(display, ui->cursor);
    rs_title_show_opening(display, loading->name, !progress && *reason.message);
    return true;
}

static bool await_recording(rs_loading *loading, rs_display *display, rs_ui *ui, rs_error *error)
{
    loading->watch = rs_watch_create(loading->request, loading->settings, error);
    if (!loading->watch)
        return false;
    rs_edition first;
    for (rs_time since = INT64_MAX; !rs_watch_take(loading->watch, &first);) {
        const rs_progress *progress = rs_watch_progress(loading->watch);
        rs_time now = rs_clock_now();
        since = progress ? RS_MIN(since, now) : INT64_MAX;
        if (!show_waiting(loading, now - since > QUIET_START ? progress : NULL, display, ui, error))
            return false;
        rs_display_wait(display, progress || rs_fonts_lacking(&ui->fonts) ? BETWEEN_FRAMES : RS_DISPLAY_FOREVER);
        if (wants_to_cancel(display))
            return rs_fail_cancelled(error);
    }
    loading->study = first.study;
    loading->view = first.view;
    loading->phase = first.phase;
    *error = first.trouble;
    return first.begins;
}

bool rs_loader_run(rs_loading *loading, rs_display *display, rs_ui *ui, rs_error *error)
{
    if (loading->settings->follows)
        return await_recording(loading, display, ui, error);
    job work = {.loading = loading};
    pthread_t thread;
    rs_title_show_opening(display, loading->name, false);
    errno = pthread_create(&thread, NULL, load, &work);
    if (errno)
        return rs_fail_errno(error, "cannot start a thread to open %s", loading->request->path);
    bool shown = show_until_ended(&work, display, ui, error);
    work.progress.cancelled = !shown;
    pthread_join(thread, NULL);
    if (shown)
        *error = work.error;
    return error->kind == RS_ERROR_NONE;
}
