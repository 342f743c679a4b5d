#include "scenes/topology/topology.h"

#include "scenes/scales.h"

enum { HEADING_POINTS = 20 };

/* In the world: of the tallest column, on a flat site and on layers, and of the stack. */
static const float FLAT_RISE = 0.72F;
static const float LAYERED_RISE = 0.6F;
static const float STACK_RISE = 1.3F;

static const float HEADROOM = 0.14F; /* in the world, for the height axis's title and the call-out */

static void ask(rs_topology *topology, const rs_shot *shot)
{
    const rs_view *view = shot->view;
    rs_query query = {RS_QUERY_PLAN, view->bounds, shot->trace->ranks, .placing = view->arrangement.layout};
    const rs_answer *answer = rs_asker_get(shot->trace->asker, "floor plan", 0, &query);
    if (!answer) {
        rs_loads_release(&topology->loads);
        return;
    }
    topology->iteration = answer->iteration;
    rs_site_lay_out(&topology->site, answer, view->arrangement.slice.axis);
    rs_loads_ask(&topology->loads, shot, answer->iteration);
    uint32_t heaviest = topology->loads.now ? topology->loads.heaviest : RS_NONE;
    rs_site_cut(&topology->site, view->arrangement.slice, shot->blame.stands_out ? shot->blame.culprit : heaviest);
}

/* A small site gets lower columns, or they would be all that is seen. */
static float rise_of(const rs_topology *topology)
{
    rs_point extent = rs_site_extent(&topology->site);
    float rise = topology->stacked ? STACK_RISE : rs_site_is_layered(&topology->site) ? LAYERED_RISE : FLAT_RISE;
    return rise * fminf(fmaxf(extent.x, extent.z) + topology->site.pitch / 2, 1);
}

static rs_scenery scenery_of(const rs_topology *topology, rs_box area)
{
    rs_scenery scenery = {
        &rs_topology_places, area, {1, FLAT_RISE / 2, 1}, .shown = topology->window, .timeless = !topology->stacked};
    if (!topology->loads.now)
        return scenery;
    scenery.half = rs_site_extent(&topology->site);
    scenery.half.y = fmaxf(scenery.half.y, rs_site_surface(&topology->site) + topology->rise + HEADROOM) / 2;
    if (topology->loads.at_playhead && !topology->stacked)
        scenery.shown = topology->loads.time;
    return scenery;
}

static void build(void *state, const rs_shot *shot, rs_box area)
{
    rs_topology *topology = state;
    const rs_view *view = shot->view;
    rs_box heading = {area.left, area.top, area.right, area.top + rs_canvas_pixels(shot->canvas, HEADING_POINTS)};
    area.top = fminf(heading.bottom, area.bottom - 1);
    ask(topology, shot);
    topology->playhead = view->playback.playhead;
    topology->window = view->window;
    topology->stacked = view->arrangement.stacked;
    topology->rise = rise_of(topology);
    topology->bodies.count = topology->pulses.count = 0;
    topology->crowded = topology->has_lamps = false;
    rs_scenery scenery = scenery_of(topology, area);
    rs_space_begin(&topology->space, shot, &scenery);
    if (topology->loads.now) {
        rs_topology_find_focus(topology, shot->canvas);
        rs_topology_draw_columns(topology, shot);
        rs_topology_draw_links(topology, shot);
        if (topology->loads.at_playhead)
            rs_topology_draw_moment(topology, shot);
        rs_topology_call_out(topology, shot);
        rs_space_finish(&topology->space, shot);
        rs_topology_draw_axes(topology, shot);
    }
    rs_topology_write_heading(topology, shot, heading);
}

static void release(void *state)
{
    rs_topology *topology = state;
    rs_site_release(&topology->site);
    rs_loads_release(&topology->loads);
    for (rs_dimension facing = 0; facing < RS_DIMENSIONS; facing++)
        RS_ARRAY_RELEASE(topology->skins[facing].pixels);
    RS_ARRAY_RELEASE(topology->bodies);
    RS_ARRAY_RELEASE(topology->pulses);
}

/* The colours leave out the waiting that all ranks share. */
static void add_states(rs_legend *legend, const rs_view *view)
{
    rs_legend_add_states(legend, view);
    for (rs_legend_entry *entry = legend->entries; entry < legend->entries + legend->count; entry++)
        if (entry->state == RS_STATE_WAITING)
            snprintf(entry->name, sizeof entry->name, "Extra waiting");
}

static void extend_legend(const void *state, const rs_view *view, rs_legend *legend)
{
    const rs_topology *topology = state;
    const rs_palette *palette = rs_palette_of(view->theme);
    const rs_metric_scale *colors = &topology->loads.colors;
    if (view->bound[RS_CHANNEL_COLOR]) {
        rs_legend_add_scale(legend, RS_LEGEND_RAMP, "Colour", colors, "The metric that is bound to colour",
                            palette->ramp[0]);
    } else {
        add_states(legend, view);
    }
    bool plain = !view->bound[RS_CHANNEL_COLOR] && !view->bound[RS_CHANNEL_HEIGHT];
    if (plain && view->arrangement.stacked)
        rs_legend_add(legend, RS_LEGEND_SWATCH, "Width: waiting above typical",
                      "How much more a rank waits than the median rank", palette->states[RS_STATE_WAITING],
                      palette->states[RS_STATE_WAITING]);
    if (plain)
        rs_legend_add(legend, RS_LEGEND_SWATCH,
                      view->arrangement.stacked ? "Width: load above typical" : "Height: load above typical",
                      "How much more a rank computes than the median rank", palette->caused[0], palette->caused[1]);
    rs_legend_add(legend, RS_LEGEND_LINE, "Link", "Two ranks that exchange messages", palette->faint_text,
                  palette->faint_text);
    rs_legend_add_overlay(legend, view, RS_OVERLAY_MESSAGES, RS_LEGEND_LINE,
                          "On its way at the playhead; a quick one is slowed so that it can be seen", palette->message);
    if (topology->has_lamps)
        rs_legend_add(legend, RS_LEGEND_SWATCH, "Ball: state now", "What the rank is doing at the playhead",
                      palette->states[RS_STATE_COMPUTING], palette->states[RS_STATE_MPI]);
    rs_space_extend_legend(view, legend);
}

static const struct rs_scene_methods methods = {
    .state_size = sizeof(rs_topology),
    .build = build,
    .release = release,
    .pick = rs_space_pick,
    .hint = rs_space_hint,
    .input = rs_space_input,
    .frame = rs_space_frame,
    .legend = extend_legend,
};

const rs_scene rs_scene_topology = {
    .name = "topology",
    .title = "Topology",
    .question = "Which part of the domain or machine is slow?",
    .spatial = true,
    .channels = 1U << RS_CHANNEL_HEIGHT | 1U << RS_CHANNEL_COLOR,
    .first_turn = 0.5F,
    .first_tilt = 0.48F,
    .methods = &methods,
};
