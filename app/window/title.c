#include "app/window/title.h"

#include <fnmatch.h>
#include <limits.h>
#include <string.h>

#include "scenes/ticks.h"

char *rs_title_name(const char *path)
{
    char whole[PATH_MAX];
    if (!realpath(path, whole))
        snprintf(whole, sizeof whole, "%s", path);
    const char *name = basename(whole);
    if (fnmatch("traces.*", name, 0) == 0 && name > whole + 1) {
        const char *slash = memrchr(whole, '/', (size_t)(name - 1 - whole));
        name = slash ? slash + 1 : whole;
    }
    /* Each byte can become a replacement character, of three. */
    size_t size = 3 * strlen(name) + 1;
    char *safe = RS_NEW(char, size + 1);
    FILE *stream = fmemopen(safe, size, "w");
    if (stream) {
        rs_text_print(stream, name);
        fclose(stream);
    }
    return safe;
}

static void show(rs_display *display, char *title)
{
    rs_display_set_title(display, title);
    free(title);
}

void rs_title_show_opening(rs_display *display, const char *name)
{
    show(display, rs_text_new("%s · opening · Rankscape", name));
}

void rs_title_show(rs_display *display, const rs_desk *desk)
{
    const rs_view *view = &desk->view;
    rs_positions shown = rs_view_positions(view);
    const char *motion = view->playback.backward ? "playing backward" : "playing";
    show(display,
         rs_text_new("%s · %s · %s to %s · ranks %u to %u · %s%s · Rankscape", desk->name, view->scene->title,
                     rs_label_within(view->window.from, view->window).text,
                     rs_label_within(view->window.to, view->window).text, rs_rank_set_at(desk->ranks, shown.first),
                     rs_rank_set_at(desk->ranks, shown.first + shown.count - 1),
                     view->playback.playing ? motion : "paused at ",
                     view->playback.playing ? "" : rs_label_within(view->playback.playhead, view->window).text));
}
