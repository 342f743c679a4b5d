#include "scenes/tunnel/tunnel.h"

#include "scenes/scales.h"

/* In the world. */
static const float RADIUS = 0.5F;
static const float HALF_LENGTH = 1.5F;
static const float HALF_LENGTH_FROM_ABOVE = 0.62F;
static const float WIDEST = 1.6F; /* times its height, in a wide picture */

static const float HEADROOM = 12; /* points, for the labels over the mouth */

/* Radians. A wide lens makes the depth felt, and a long one keeps a view from the side true. */
static const float LENS_ALONG = 0.86F;
static const float LENS_FROM_ASIDE = 0.42F;
static const float STEEP_TILT = 0.7F;

/* Of the triangles that a frame affords. */
enum { LABEL_TRIANGLES = 1200, FEWEST_LINES = 600, RINGS_PART = 3 };

static float aside_of(const rs_view *view)
{
    float along = cosf(view->scene->first_turn + view->camera.turn) * cosf(view->scene->first_tilt + view->camera.tilt);
    return glm_smoothstep(0.02F, 0.45F, 1 - fabsf(along)) * (1 - view->camera.flight);
}

/* From above, time runs up the picture, where there is less room for it. */
static float half_length(const rs_view *view)
{
    float steepness = glm_smoothstep(STEEP_TILT, GLM_PI_2f, view->scene->first_tilt + view->camera.tilt);
    return glm_lerp(HALF_LENGTH, HALF_LENGTH_FROM_ABOVE, steepness * (1 - view->camera.flight));
}

/* What is in sight, in the corner that the tunnel leaves free. */
static void write_summary(rs_tunnel *tunnel, rs_canvas *canvas, const char *chords, const char *rings)
{
    const rs_sight *sight = &tunnel->sight;
    rs_time length = sight->time.to - sight->time.from;
    const char *const lines[] = {
        rs_arena_format(&canvas->texts, "%s in sight", rs_label_time(length).text),
        sight->period ? rs_arena_format(&canvas->texts, "An iteration takes %s", rs_label_time(sight->period).text)
                      : "",
        chords, rings};
    rs_box area = tunnel->space.scenery.area;
    float height = rs_canvas_pixels(canvas, 16);
    rs_canvas_group(canvas, "summary", RS_LAYER_SCREEN, area);
    for (size_t index = 0; index < RS_COUNT(lines); index++) {
        rs_text_role role = index == 0 ? RS_TEXT_STRONG : RS_TEXT_SMALL;
        float width = rs_canvas_measure(canvas, lines[index], rs_canvas_type(canvas, role));
        if (!*lines[index] || !rs_labels_claim(&tunnel->space.labels,
                                               (rs_box){area.left, area.top, area.left + width, area.top + height}))
            continue;
        rs_canvas_box(canvas, (rs_box){area.left, area.top, area.left + width + height / 3, area.top + height},
                      rs_color_faded(canvas->palette->background, 0.8F));
        rs_canvas_write(canvas, lines[index], (rs_point){area.left, area.top + height / 2}, 0, role,
                        index == 0 ? canvas->palette->text : canvas->palette->faint_text);
        area.top += height;
    }
}

static void prepare(rs_tunnel *tunnel, const rs_shot *shot)
{
    tunnel->trace = *shot->trace;
    tunnel->sight = rs_sight_of(shot);
    tunnel->shown = rs_view_positions(shot->view);
    tunnel->scale = shot->canvas->scale;
    tunnel->aside = aside_of(shot->view);
    uint32_t culprit = rs_rank_set_position(shot->trace->ranks, shot->blame.culprit);
    bool is_shown = shot->blame.stands_out && culprit - tunnel->shown.first < tunnel->shown.count;
    tunnel->culprit = is_shown ? culprit : RS_NONE;
    tunnel->threads.count = 0;
    tunnel->lines.count = 0;
    rs_tunnel_ask_wall(tunnel, shot);
}

static void build(void *state, const rs_shot *shot, rs_box area)
{
    rs_tunnel *tunnel = state;
    prepare(tunnel, shot);
    /* The critical path and the abnormal visits are those of the stock, where the whole window's would be too coarse.
     */
    rs_view stocked = *shot->view;
    stocked.window = (rs_window){RS_MAX(tunnel->sight.stock.from, stocked.bounds.from),
                                 RS_MIN(tunnel->sight.stock.to, stocked.bounds.to)};
    rs_shot near = *shot;
    near.view = &stocked;

    float top = area.top;
    area.top = fminf(area.top + HEADROOM * tunnel->scale, area.bottom - 1);
    float aspect = (area.right - area.left) / (area.bottom - area.top);
    rs_scenery scenery = {.places = &rs_tunnel_places,
                          .area = area,
                          .half = {RADIUS * RS_CLAMP(0.8F * aspect, 1, WIDEST), RADIUS, half_length(shot->view)},
                          .field_of_view = glm_lerp(LENS_ALONG, LENS_FROM_ASIDE, tunnel->aside),
                          .shown = tunnel->sight.time,
                          .floats = true};
    rs_space_begin(&tunnel->space, &near, &scenery);
    tunnel->space.labels.bounds.top = top;
    uint32_t taken = rs_tunnel_draw_wall(tunnel, shot) + LABEL_TRIANGLES;
    size_t lines = RS_MAX(rs_shot_triangles(shot), taken + 2 * FEWEST_LINES) / 2 - taken / 2;
    const char *rings = rs_tunnel_add_rings(tunnel, shot, lines / RINGS_PART);
    const char *chords = rs_tunnel_add_chords(tunnel, shot, lines - RS_MIN(tunnel->lines.count, lines / 2));
    write_summary(tunnel, shot->canvas, chords, rings);
    rs_tunnel_draw_floor(tunnel, shot->canvas);
    rs_tunnel_draw_threads(tunnel, shot);
    rs_tunnel_draw_marks(tunnel, shot);
    rs_space_finish(&tunnel->space, &near);
    rs_tunnel_draw_labels(tunnel, shot);
}

static void release(void *state)
{
    rs_tunnel *tunnel = state;
    RS_ARRAY_RELEASE(tunnel->color.values);
    RS_ARRAY_RELEASE(tunnel->relief.values);
    RS_ARRAY_RELEASE(tunnel->lining.pixels);
    RS_ARRAY_RELEASE(tunnel->threads);
    RS_ARRAY_RELEASE(tunnel->lines);
}

/* Zooming time starts from what is in sight and keeps the mouth in place: a longer window would change nothing. */
static bool input(const void *state, rs_view *view, const rs_input *input)
{
    const rs_tunnel *tunnel = state;
    if (input->kind != RS_INPUT_WHEEL || !input->alternate || input->notches <= 0)
        return rs_space_input(state, view, input);
    if (view->window.to - view->window.from >= tunnel->sight.time.to - tunnel->sight.time.from)
        rs_view_show_window(view, tunnel->sight.time);
    rs_view_zoom_time(view, pow(RS_NOTCH_FACTOR, input->notches), 0);
    return true;
}

/* What is out of sight is brought to just behind the mouth. */
static void frame(const void *state, rs_view *view, rs_window window)
{
    const rs_tunnel *tunnel = state;
    rs_window sight = tunnel->sight.time;
    rs_time time = view->selection.time;
    if (view->selection.kind == RS_PICK_ODDITY) {
        rs_space_frame(state, view, window);
        rs_view_seek(view, view->window.from);
        return;
    }
    if (time < sight.from || time > sight.to) {
        rs_time mouth =
            RS_MAX(window.from, time - (sight.to - sight.from) / 2) - (sight.to - sight.from) / RS_SIGHT_LEAD_PART;
        if (mouth < view->window.from || mouth > view->window.to)
            rs_view_show_window(view, (rs_window){mouth, mouth + view->window.to - view->window.from});
        rs_view_seek(view, mouth);
        return;
    }
    rs_space_frame(state, view, window);
}

static void add_coat(rs_legend *legend, rs_legend_shape shape, const char *channel, const rs_coat *coat,
                     const char *meaning, rs_color color)
{
    if (coat->serial)
        rs_legend_add_scale(legend, shape, channel, &coat->scale, meaning, color);
    else
        rs_legend_add(legend, shape, channel, meaning, color, color);
}

static void extend_legend(const void *state, const rs_view *view, rs_legend *legend)
{
    const rs_tunnel *tunnel = state;
    const rs_palette *palette = rs_palette_of(view->theme);
    rs_color ring = rs_tunnel_ring_color(palette);
    if (view->bound[RS_CHANNEL_COLOR])
        add_coat(legend, RS_LEGEND_RAMP, "Colour", &tunnel->color, "The metric that colours the wall", palette->muted);
    else
        rs_legend_add_states(legend, view);
    if (view->bound[RS_CHANNEL_HEIGHT])
        add_coat(legend, RS_LEGEND_SWATCH, "Relief", &tunnel->relief, "The wall rises toward the axis with this metric",
                 palette->faint_text);
    rs_legend_add_overlay(legend, view, RS_OVERLAY_MESSAGES, RS_LEGEND_LINE,
                          "A chord that ends in a dot at the receiver, and bows deeper the more ranks it passes",
                          palette->message);
    rs_legend_add_overlay(legend, view, RS_OVERLAY_COLLECTIVES, RS_LEGEND_LINE,
                          "A ring past its members, when the last of them enters", ring);
    rs_space_extend_legend(view, legend);
}

static const struct rs_scene_methods methods = {
    .state_size = sizeof(rs_tunnel),
    .build = build,
    .release = release,
    .pick = rs_space_pick,
    .hint = rs_space_hint,
    .input = input,
    .frame = frame,
    .legend = extend_legend,
};

const rs_scene rs_scene_tunnel = {
    .name = "tunnel",
    .title = "Tunnel",
    .question = "What is the rhythm and pattern of communication?",
    .spatial = true,
    .channels = 1U << RS_CHANNEL_HEIGHT | 1U << RS_CHANNEL_COLOR,
    .first_turn = 0.09F,
    .first_tilt = 0.06F,
    .methods = &methods,
};
