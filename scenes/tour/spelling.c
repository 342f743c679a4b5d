#include "scenes/tour/spelling.h"

#include <stdarg.h>
#include <string.h>

#include "scenes/tour/analysis.h"
#include "scenes/tour/notation.h"
#include "scenes/tour/selection.h"

void rs_spelling_add(rs_spelling *spelling, const char *key, const char *format, ...)
{
    char value[2 * RS_FILTER_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(value, sizeof value, format, values);
    va_end(values);
    RS_ARRAY_PUSH(spelling->words, (rs_spelt){key, rs_arena_text(&spelling->texts, value, strlen(value))});
}

static void spell_switch(rs_spelling *spelling, const char *key, bool on)
{
    if (on)
        RS_ARRAY_PUSH(spelling->words, (rs_spelt){key});
}

/* The mode comes first, since it has a zoom of its own and sets how far the camera may tilt. */
static void spell_camera(rs_spelling *spelling, const rs_view *view)
{
    const rs_camera *goal = &view->camera_goal;
    rs_camera_mode mode = rs_view_camera_mode(view);
    if (mode != RS_CAMERA_ORBIT)
        rs_spelling_add(spelling, "camera", "%s", rs_camera_mode_name(mode));
    if (mode != RS_CAMERA_ORBIT || goal->turn != 0 || goal->tilt != 0 || goal->closeness != 0)
        rs_spelling_add(spelling, "camera", "%s", rs_label_camera(view).text);
    if (goal->target.x != 0 || goal->target.y != 0 || goal->target.z != 0)
        rs_spelling_add(spelling, "target", "%.5g,%.5g,%.5g", goal->target.x, goal->target.y, goal->target.z);
}

static void spell_looks(rs_spelling *spelling, const rs_view *view)
{
    for (rs_channel channel = 0; channel < RS_CHANNEL_COUNT; channel++)
        if (view->bound[channel])
            rs_spelling_add(spelling, rs_channel_name(channel), "%s", view->bound[channel]->name);
    const char *hidden = rs_hidden_text(&spelling->texts, view);
    if (*hidden)
        rs_spelling_add(spelling, "hide", "%s", hidden);
    const char *expanded = "";
    for (uint32_t index = 0; index < view->expanded.count; index++)
        expanded = rs_arena_format(&spelling->texts, "%s%s%u", expanded, index ? "," : "", view->expanded.ranks[index]);
    if (view->expanded.chosen)
        rs_spelling_add(spelling, "expand", "%s", *expanded ? expanded : "none");
    spell_switch(spelling, "split", view->split);
    spell_switch(spelling, "critical-path", view->shows_path);
}

static void spell_arrangement(rs_spelling *spelling, const rs_arrangement *arrangement)
{
    const rs_slice *slice = &arrangement->slice;
    if (arrangement->layout != (rs_arrangement){0}.layout)
        rs_spelling_add(spelling, "layout", "%s", rs_placing_name(arrangement->layout));
    spell_switch(spelling, "stack", arrangement->stacked);
    if (slice->axis != RS_SLICE_AUTO || slice->fixed || slice->layer != 0)
        rs_spelling_add(spelling, "slice", "%s", rs_slice_name(*slice).text);
}

rs_spelling rs_spelling_of(const rs_view *view, const rs_tour_ground *ground)
{
    rs_spelling spelling = {0};
    if (view->scene->spatial)
        spell_camera(&spelling, view);
    spell_looks(&spelling, view);
    spell_arrangement(&spelling, &view->arrangement);
    rs_analysis_spell(&spelling, view, &ground->first);
    rs_selection_spell(&spelling, view, ground);
    return spelling;
}

void rs_spelling_release(rs_spelling *spelling)
{
    RS_ARRAY_RELEASE(spelling->words);
    rs_arena_release(&spelling->texts);
}
