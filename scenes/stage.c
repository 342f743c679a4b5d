#include "scenes/caption.h"
#include "scenes/charts/host.h"
#include "scenes/describe.h"
#include "scenes/narration.h"
#include "scenes/sifting.h"
#include "scenes/space/space.h"

/* Until a picked call's extent is known, framing it shows this share of the window around it. */
static const rs_time UNKNOWN_EXTENT_PARTS = 16;

typedef struct kept_state {
    const rs_scene *scene;
    void *state;
} kept_state;

struct rs_stage {
    rs_stage_parameters trace;
    rs_canvas canvas;
    RS_ARRAY(kept_state) states; /* one for each scene and chart */
    const rs_scene *shown;       /* null before the first picture */
    void *shown_state;
    rs_input drag; /* under way, if its kind says so */
};

static void add_states(rs_stage *stage, const rs_scene *const *scenes)
{
    for (const rs_scene *const *scene = scenes; *scene; scene++)
        RS_ARRAY_PUSH(stage->states, (kept_state){*scene, rs_allocate(1, (*scene)->methods->state_size)});
}

rs_stage *rs_stage_create(const rs_stage_parameters *parameters)
{
    rs_stage *stage = RS_NEW(rs_stage, 1);
    stage->trace = *parameters;
    stage->canvas.ruler = parameters->ruler;
    add_states(stage, rs_scenes);
    add_states(stage, rs_charts);
    return stage;
}

void rs_stage_destroy(rs_stage **stage)
{
    rs_stage *self = *stage;
    if (!self)
        return;
    for (size_t index = 0; index < self->states.count; index++) {
        kept_state *kept = &self->states.items[index];
        kept->scene->methods->release(kept->state);
        free(kept->state);
    }
    RS_ARRAY_RELEASE(self->states);
    rs_canvas_release(&self->canvas);
    free(self);
    *stage = NULL;
}

static void *state_of(const rs_stage *stage, const rs_scene *scene)
{
    size_t index = 0;
    while (stage->states.items[index].scene != scene)
        index++;
    return stage->states.items[index].state;
}

rs_legend rs_stage_legend(const rs_stage *stage, const rs_view *view)
{
    rs_legend legend = {0};
    view->scene->methods->legend(state_of(stage, view->scene), view, &legend);
    return legend;
}

/* False if the scene found more or less to list in its legend than there was room kept for. */
static bool lay_out(rs_stage *stage, const rs_shot *shot)
{
    const rs_frame *frame = shot->frame;
    rs_canvas_begin(&stage->canvas, RS_MAX(frame->width, 1), RS_MAX(frame->height, 1),
                    frame->scale > 0 ? frame->scale : 1, shot->view->theme);
    rs_view_sift_palette(shot->view, &stage->canvas.colors);
    rs_legend expected = rs_stage_legend(stage, shot->view);
    stage->shown->methods->build(stage->shown_state, shot, rs_caption_draw(shot, &expected));
    rs_legend legend = rs_stage_legend(stage, shot->view);
    rs_caption_draw_legend(shot, &legend);
    return rs_caption_legend_height(shot, &legend) == rs_caption_legend_height(shot, &expected);
}

const rs_graph *rs_stage_build(rs_stage *stage, const rs_view *view, const rs_frame *frame)
{
    stage->shown = view->scene;
    stage->shown_state = state_of(stage, view->scene);

    const rs_stage_parameters *trace = &stage->trace;
    rs_shot shot = {.canvas = &stage->canvas, .trace = trace, .view = view, .frame = frame};
    shot.drag = stage->drag.kind == RS_INPUT_DRAG ? &stage->drag : NULL;
    if (!view->scene->chart)
        shot.blame = rs_blame_ask(trace->asker, trace->ranks, view, rs_source_summary(trace->source)->rank_count);
    if (!lay_out(stage, &shot))
        lay_out(stage, &shot);
    rs_narration_draw(&shot);
    if (frame->visitor) {
        stage->canvas.graph.eye = frame->visitor->eye;
        frame->visitor->furnish(frame->visitor->room, &stage->canvas);
    }
    return &stage->canvas.graph;
}

rs_pick rs_stage_pick(const rs_stage *stage, float x, float y)
{
    return stage->shown ? stage->shown->methods->pick(stage->shown_state, x, y) : (rs_pick){0};
}

const char *rs_stage_hint(const rs_stage *stage, float x, float y)
{
    return stage->shown ? stage->shown->methods->hint(stage->shown_state, x, y) : "";
}

rs_box rs_stage_corner(const rs_stage *stage)
{
    return stage->shown && stage->shown->methods->corner ? stage->shown->methods->corner(stage->shown_state)
                                                         : (rs_box){0};
}

rs_figures rs_stage_figures(const rs_stage *stage)
{
    return stage->shown && stage->shown->chart ? rs_chart_figures(stage->shown_state) : (rs_figures){0};
}

/* Its time, and those of its ranks that were in sight. */
static void frame_bundle(rs_view *view, const rs_bundle *bundle, rs_window window)
{
    rs_positions shown = rs_view_positions(view);
    rs_bundle_end low = bundle->senders.first < bundle->receivers.first ? bundle->senders : bundle->receivers;
    rs_bundle_end high = bundle->senders.first < bundle->receivers.first ? bundle->receivers : bundle->senders;
    uint32_t first = RS_MAX(low.first, shown.first);
    uint32_t end = RS_MIN(high.first + high.count, shown.first + shown.count);
    if (first >= end)
        rs_view_show_positions(view, (rs_positions){low.first, high.first + high.count - low.first});
    else if (low.count > 1 && high.count > 1)
        rs_view_show_positions(view, (rs_positions){first, end - first});
    rs_view_show_window(view, window);
}

bool rs_stage_extent(rs_stage *stage, const rs_pick *selection, rs_window *extent)
{
    return selection->kind != RS_PICK_NOTHING && rs_pick_extent(&stage->trace, selection, RS_PICK_SELECTED, extent);
}

uint32_t rs_stage_region(rs_stage *stage, const rs_pick *selection)
{
    return rs_pick_region(&stage->trace, selection, RS_PICK_SELECTED);
}

void rs_stage_frame_selection(rs_stage *stage, rs_view *view)
{
    const rs_pick *selection = &view->selection;
    if (!stage->shown || selection->kind == RS_PICK_NOTHING)
        return;
    if (selection->kind == RS_PICK_BUNDLE) {
        frame_bundle(view, &selection->bundle, selection->window);
        return;
    }
    rs_window extent;
    if (!rs_pick_extent(&stage->trace, selection, RS_PICK_SELECTED, &extent)) {
        rs_time reach = (view->window.to - view->window.from) / UNKNOWN_EXTENT_PARTS;
        extent = (rs_window){selection->time - reach, selection->time + reach};
    }
    stage->shown->methods->frame(stage->shown_state, view, extent);
}

/* In a flat scene a drag stays what it began as, though its key or button is let go before the drop. */
static rs_input follow_drag(rs_stage *stage, rs_input input)
{
    const rs_input *before = &stage->drag;
    if (before->kind == RS_INPUT_DRAG && (input.kind == RS_INPUT_DRAG || input.kind == RS_INPUT_DROP) &&
        before->pressed_x == input.pressed_x && before->pressed_y == input.pressed_y)
        input.alternate = before->alternate;
    if (input.kind != RS_INPUT_WHEEL)
        stage->drag = stage->shown && !stage->shown->spatial ? input : (rs_input){0};
    return input;
}

void rs_stage_input(rs_stage *stage, rs_view *view, const rs_input *given)
{
    const rs_input followed = follow_drag(stage, *given);
    const rs_input *input = &followed;
    if (!stage->shown || input->kind == (stage->shown->spatial ? RS_INPUT_DROP : RS_INPUT_FLY) ||
        stage->shown->methods->input(stage->shown_state, view, input) || input->kind == RS_INPUT_DROP)
        return;
    view->selection = rs_stage_pick(stage, input->x, input->y);
    if (input->kind == RS_INPUT_DOUBLE_CLICK)
        rs_stage_frame_selection(stage, view);
}

rs_description rs_stage_describe(rs_stage *stage, const rs_view *view, const rs_pick *pick, rs_pick_role role)
{
    return rs_pick_describe(&stage->trace, view, pick, role);
}

/* Null unless the last picture was of a spatial scene that had something to show. */
static const rs_space *shown_space(const rs_stage *stage)
{
    const rs_space *space = stage->shown && stage->shown->spatial ? stage->shown_state : NULL;
    return space && space->scenery.places ? space : NULL;
}

bool rs_stage_soundscape(const rs_stage *stage, rs_soundscape *soundscape)
{
    const rs_space *space = shown_space(stage);
    if (space)
        *soundscape = rs_space_soundscape(space);
    return space;
}

bool rs_stage_locate(const rs_stage *stage, uint32_t rank, rs_point *at)
{
    const rs_space *space = shown_space(stage);
    return space && rs_space_locate(space, rank, space->playhead, at);
}

rs_pick rs_stage_point(rs_stage *stage, rs_ray ray, rs_point *at)
{
    return shown_space(stage) ? rs_space_meet(stage->shown_state, ray, at) : (rs_pick){0};
}

bool rs_stage_bulk(const rs_stage *stage, rs_bulk *bulk)
{
    const rs_space *space = shown_space(stage);
    if (space)
        *bulk = (rs_bulk){space->scenery.half, space->scenery.floats};
    return space;
}
