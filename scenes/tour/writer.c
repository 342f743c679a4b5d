/* Leaves out what reading would assume, so that the file is as short as one written by hand. */
#include <string.h>

#include "scenes/tour/file.h"
#include "scenes/tour/notation.h"
#include "scenes/tour/selection.h"

void rs_prose_write(FILE *stream, const char *key, const char *text)
{
    if (!*text)
        return;
    bool bare = !strchr("\"' ", *text) && !strchr("\\ ", text[strlen(text) - 1]);
    const char *quote = bare ? "" : strchr(text, '"') ? "'" : "\"";
    fprintf(stream, "%s = %s", key, quote);
    for (; *text; text++) {
        /* The files have no escapes, so a text with both kinds of quote gets a look-alike. */
        if (*text == *quote)
            fputs("’", stream);
        else
            fputc(*text, stream);
    }
    fprintf(stream, "%s\n", quote);
}

static void write_switch(FILE *stream, const char *key, bool on)
{
    if (on)
        fprintf(stream, "%s = yes\n", key);
}

/* A stop that shows all of the trace, or all of its ranks, says nothing, and so shows all of any other. */
static void write_extent(FILE *stream, const rs_view *view, const rs_tour_ground *ground)
{
    const rs_summary *summary = rs_source_summary(ground->source);
    if (view->window.from > 0 || view->window.to < summary->duration)
        fprintf(stream, "from = %s\nto = %s\n", rs_label_moment(view->window.from).text,
                rs_label_moment(view->window.to).text);
    rs_positions shown = rs_view_positions(view);
    uint32_t one = rs_rank_set_at(ground->ranks, shown.first);
    uint32_t other = rs_rank_set_at(ground->ranks, shown.first + shown.count - 1);
    if (shown.count < (ground->ranks->ranking ? ground->ranks->count : summary->rank_count))
        fprintf(stream, "ranks = %u-%u\n", RS_MIN(one, other), RS_MAX(one, other));
}

static void write_playback(FILE *stream, const rs_playback *playback)
{
    fprintf(stream, "at = %s\nspeed = %s\n", rs_label_moment(playback->playhead).text,
            rs_label_exact(playback->speed).text);
    if (playback->playing)
        fprintf(stream, "play = %s\n", playback->backward ? "backward" : "yes");
    write_switch(stream, "loop", playback->loop);
}

/* The mode comes first, since it has a zoom of its own and sets how far the camera may tilt. */
static void write_camera(FILE *stream, const rs_view *view)
{
    const rs_camera *goal = &view->camera_goal;
    rs_camera_mode mode = rs_view_camera_mode(view);
    if (mode != RS_CAMERA_ORBIT)
        fprintf(stream, "camera = %s\n", rs_camera_mode_name(mode));
    if (mode != RS_CAMERA_ORBIT || goal->turn != 0 || goal->tilt != 0 || goal->closeness != 0)
        fprintf(stream, "camera = %s\n", rs_label_camera(view).text);
    if (goal->target.x != 0 || goal->target.y != 0 || goal->target.z != 0)
        fprintf(stream, "target = %.5g,%.5g,%.5g\n", goal->target.x, goal->target.y, goal->target.z);
}

static void write_looks(FILE *stream, const rs_view *view)
{
    for (rs_channel channel = 0; channel < RS_CHANNEL_COUNT; channel++) {
        const char *metric = view->bound[channel] ? view->bound[channel]->name : "";
        const char *quote = !strpbrk(metric, ";#") ? "" : strchr(metric, '"') ? "'" : "\"";
        if (*metric)
            fprintf(stream, "%s = %s%s%s\n", rs_channel_name(channel), quote, metric, quote);
    }
    for (rs_state state = 0; state < RS_STATES; state++)
        if (view->hidden & 1U << state)
            fprintf(stream, "%s%s%s", view->hidden & ((1U << state) - 1) ? ", " : "hide = ", rs_state_word(state),
                    view->hidden >> (state + 1) ? "" : "\n");
    if (view->expanded.chosen) {
        fputs(view->expanded.count ? "expand = " : "expand = none", stream);
        for (uint32_t index = 0; index < view->expanded.count; index++)
            fprintf(stream, "%s%u", index ? "," : "", view->expanded.ranks[index]);
        fputc('\n', stream);
    }
    write_switch(stream, "split", view->split);
    write_switch(stream, "critical-path", view->shows_path);
}

static void write_arrangement(FILE *stream, const rs_arrangement *arrangement)
{
    const rs_slice *slice = &arrangement->slice;
    if (arrangement->layout != (rs_arrangement){0}.layout)
        fprintf(stream, "layout = %s\n", rs_placing_name(arrangement->layout));
    write_switch(stream, "stack", arrangement->stacked);
    if (slice->axis != RS_SLICE_AUTO || slice->fixed || slice->layer != 0)
        fprintf(stream, "slice = %s\n", rs_slice_name(*slice).text);
}

void rs_stop_write(FILE *stream, const rs_stop *stop, const rs_tour_ground *ground)
{
    const rs_view *view = &stop->view;
    fprintf(stream, "[%s]\n", RS_STOP_HEADING);
    rs_prose_write(stream, "title", stop->title);
    rs_prose_write(stream, "caption", stop->caption);
    if (stop->seconds > 0)
        fprintf(stream, "seconds = %.9g\n", stop->seconds);
    if (stop->travel > 0)
        fprintf(stream, "travel = %.9g\n", stop->travel);
    if (stop->still)
        fputs("drift = no\n", stream);
    fprintf(stream, "scene = %s\n", view->scene->name);
    write_extent(stream, view, ground);
    write_playback(stream, &view->playback);
    if (view->scene->spatial)
        write_camera(stream, view);
    write_looks(stream, view);
    write_arrangement(stream, &view->arrangement);
    rs_selection_write(stream, view, ground);
}
