#include "scenes/terrain/terrain.h"

#include "scenes/scales.h"

static const float FULL_HEIGHT = 0.40F;

/* Long in a wide picture and deep in a tall one; a few ranks make a narrow strip. */
static rs_point half_size(rs_box area, uint32_t ranks)
{
    float aspect = (area.right - area.left) / (area.bottom - area.top);
    float depth = fminf(0.3F + 0.25F * log2f((float)ranks), 0.80F);
    return (rs_point){RS_CLAMP(0.66F * aspect, 0.6F, 1.7F), FULL_HEIGHT / 2, depth};
}

/* Picking needs the lands after their answers have gone. */
static void keep_lands(rs_terrain *terrain, const rs_shot *shot, const rs_survey *heights, const rs_survey *colors)
{
    if (!terrain->has_land || terrain->serials[RS_CHANNEL_HEIGHT] != heights->serial) {
        terrain->land = heights->land;
        rs_land_set_scale(&terrain->land, shot->blame.serious);
    }
    bool is_bound = colors->land.query.kind == RS_QUERY_METRIC;
    if (is_bound && (!terrain->has_coloring || terrain->serials[RS_CHANNEL_COLOR] != colors->serial)) {
        terrain->coloring = colors->land;
        terrain->coloring.scale = colors->color_scale;
    }
    terrain->serials[RS_CHANNEL_HEIGHT] = heights->serial;
    terrain->serials[RS_CHANNEL_COLOR] = colors->serial;
    terrain->has_coloring = is_bound;
}

static void build(void *state, const rs_shot *shot, rs_box area)
{
    rs_terrain *terrain = state;
    const rs_view *view = shot->view;
    const rs_survey *heights = rs_survey_ask(shot, RS_CHANNEL_HEIGHT);
    bool alike = !*view->highlight && rs_binding_equal(view->bound[RS_CHANNEL_HEIGHT], view->bound[RS_CHANNEL_COLOR]);
    const rs_survey *colors = alike ? heights : rs_survey_ask(shot, RS_CHANNEL_COLOR);
    bool answered = heights && colors;
    terrain->source = shot->trace->source;
    terrain->scale = shot->canvas->scale;
    terrain->arcs.count = 0;
    if (answered) {
        keep_lands(terrain, shot, heights, colors);
        rs_terrain_resolve(terrain, shot, heights, colors);
    }
    terrain->has_land = answered;
    rs_scenery scenery = {&rs_terrain_places, area, half_size(area, rs_view_positions(view).count),
                          .shown = answered ? terrain->land.query.window : view->window};
    rs_space_begin(&terrain->space, shot, &scenery);
    if (!answered)
        return;
    rs_terrain_draw_blocks(terrain, shot);
    rs_terrain_draw_land(terrain, shot, colors->cover);
    rs_terrain_draw_arcs(terrain, shot);
    rs_terrain_draw_marks(terrain, shot);
    rs_space_finish(&terrain->space, shot);
    rs_terrain_draw_axes(terrain, shot);
    rs_terrain_name_blocks(terrain, shot);
}

static void release(void *state)
{
    rs_terrain *terrain = state;
    RS_ARRAY_RELEASE(terrain->mesh.column_at);
    RS_ARRAY_RELEASE(terrain->mesh.row_at);
    RS_ARRAY_RELEASE(terrain->mesh.heights);
    RS_ARRAY_RELEASE(terrain->calls.all);
    RS_ARRAY_RELEASE(terrain->arcs);
}

static void add_colors(const rs_terrain *terrain, const rs_view *view, rs_legend *legend)
{
    const rs_palette *palette = rs_palette_of(view->theme);
    const rs_metric_scale *scale = &terrain->coloring.scale;
    if (!view->bound[RS_CHANNEL_COLOR]) {
        rs_legend_add_states(legend, view);
        return;
    }
    const char *meaning = "The metric that is bound to colour";
    if (terrain->has_coloring)
        rs_legend_add_scale(legend, RS_LEGEND_RAMP, "Colour", scale, meaning, palette->ramp[0]);
    else
        rs_legend_add(legend, RS_LEGEND_RAMP, view->bound[RS_CHANNEL_COLOR]->name, meaning, palette->ramp[0],
                      palette->ramp[0]);
    rs_legend_add(legend, RS_LEGEND_DIAMOND, "Abnormal", "A visit far longer than its like", palette->abnormal,
                  palette->abnormal);
}

static void extend_legend(const void *state, const rs_view *view, rs_legend *legend)
{
    const rs_terrain *terrain = state;
    const rs_palette *palette = rs_palette_of(view->theme);
    const rs_binding *bound = view->bound[RS_CHANNEL_HEIGHT];
    bool shows_calls = rs_terrain_shows_calls(terrain);
    bool tinted = !bound && !view->bound[RS_CHANNEL_COLOR] && !shows_calls;
    char name[2 * RS_DESCRIPTION_TEXT_SIZE];
    snprintf(name, sizeof name, "Height: %s",
             !bound              ? "waiting caused"
             : terrain->has_land ? terrain->land.scale.title
                                 : bound->name);
    add_colors(terrain, view, legend);
    rs_legend_add(legend, RS_LEGEND_SWATCH, name,
                  bound ? "The metric's mean around that time, or during the call"
                        : "How many ranks are kept waiting from there, on average around that time or during the call",
                  tinted ? palette->caused[0] : palette->rule, tinted ? palette->caused[1] : palette->faint_text);
    if (shows_calls)
        rs_legend_add_overlay(legend, view, RS_OVERLAY_MESSAGES, RS_LEGEND_LINE,
                              "An arc from the send to a dot at the end of the receive", palette->message);
    rs_space_extend_legend(view, legend);
}

static const struct rs_scene_methods methods = {
    .state_size = sizeof(rs_terrain),
    .build = build,
    .release = release,
    .pick = rs_space_pick,
    .hint = rs_terrain_hint,
    .input = rs_terrain_input,
    .frame = rs_space_frame,
    .legend = extend_legend,
};

const rs_scene rs_scene_terrain = {
    .name = "terrain",
    .title = "Terrain",
    .question = "Where and when is the trouble?",
    .spatial = true,
    .channels = 1U << RS_CHANNEL_HEIGHT | 1U << RS_CHANNEL_COLOR,
    .first_turn = 0.46F,
    .first_tilt = 0.54F,
    .methods = &methods,
};
