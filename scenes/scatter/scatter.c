#include "scenes/scatter/scatter.h"

#include "scenes/scales.h"
#include "scenes/sifting.h"
#include "scenes/ticks.h"

enum { MOST_NAMED_STRAYS = 6, MOST_NUMBERED_BALLS = 48, FEWEST_IN_CROWD = 3 };

/* In points. */
enum { STRAY_STEM = 26, CULPRIT_STEM = 52, CROWD_GAP = 18, NOTE_HEIGHT = 14, NUMBER_GAP = 1 };

static rs_point half_size(rs_box area)
{
    float aspect = (area.right - area.left) / (area.bottom - area.top);
    return (rs_point){RS_CLAMP(0.62F * aspect, 0.7F, 1.4F), 0.52F, 0.8F};
}

/* A playhead that rests at the window's start has not been placed. */
static void choose_moment(rs_scatter *scatter, const rs_shot *shot)
{
    const rs_playback *playback = &shot->view->playback;
    rs_window window = shot->view->window;
    bool placed = shot->frame->playhead && playback->playhead <= window.to &&
                  (playback->playhead > window.from || (playback->playing && playback->playhead == window.from));
    scatter->time = placed ? playback->playhead : window.from + (window.to - window.from) / 2;
    scatter->moment = placed ? rs_courses_moment(&scatter->courses, scatter->time) : (float)scatter->courses.knots;
    scatter->middle = rs_scatter_middle(&scatter->courses, scatter->moment);
}

/* The window's culprit, unless another has taken its turn at the playhead. */
static uint32_t culprit_now(const rs_scatter *scatter, const rs_shot *shot)
{
    const rs_courses *courses = &scatter->courses;
    if (!shot->blame.stands_out || shot->view->hidden & 1U << RS_STATE_WAITING)
        return RS_NONE;
    uint32_t usual = rs_scatter_index(scatter, shot->blame.culprit);
    if (usual == RS_NONE || rs_scatter_shows_mean(scatter) || courses->bound[RS_CHANNEL_HEIGHT])
        return shot->blame.culprit;
    const rs_metric_scale *scale = &courses->scales[RS_CHANNEL_HEIGHT];
    float most = rs_courses_value(courses, RS_CHANNEL_HEIGHT, usual, scatter->moment);
    most = fmaxf(most, (scatter->middle.y + RS_STRAY_DISTANCE) * (float)scale->high);
    uint32_t worst = usual;
    for (uint32_t index = 0; index < courses->positions.count; index++) {
        float caused = rs_courses_value(courses, RS_CHANNEL_HEIGHT, index, scatter->moment);
        worst = caused > most ? index : worst;
        most = caused > most ? caused : most;
    }
    return rs_scatter_rank(scatter, worst);
}

static void call_out(rs_scatter *scatter, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    rs_point at;
    if (scatter->culprit == RS_NONE || !rs_space_locate(&scatter->space, scatter->culprit, scatter->time, &at))
        return;
    for (const rs_dial *dial = scatter->dials; dial < scatter->dials + scatter->dial_count; dial++)
        if (dial->rank == scatter->culprit)
            scatter->space.scenery.headroom = dial->outer / canvas->scale + CROWD_GAP - CULPRIT_STEM;
    if (scatter->culprit == shot->blame.culprit) {
        rs_space_call_out(&scatter->space, shot, scatter->time);
        return;
    }
    rs_canvas_group(canvas, "call-out", RS_LAYER_SCREEN, scatter->space.scenery.area);
    rs_space_flag(&scatter->space, canvas, at, CULPRIT_STEM + scatter->space.scenery.headroom,
                  rs_arena_format(&canvas->texts, "Rank %u causes the most waiting now", scatter->culprit),
                  canvas->palette->caused[1]);
}

/* So that no later label or pin covers it. */
static void keep_culprit_clear(rs_scatter *scatter)
{
    rs_space *space = &scatter->space;
    for (const rs_scatter_ball *ball = scatter->balls.items; ball < scatter->balls.items + scatter->balls.count;
         ball++) {
        rs_point at;
        if (rs_scatter_rank(scatter, ball->index) != scatter->culprit || !rs_space_sees(space, ball->shape.at, &at))
            continue;
        float radius = rs_ball_pixels(&space->orbit, ball->shape);
        rs_labels_claim(&space->labels, (rs_box){at.x - radius, at.y - radius, at.x + radius, at.y + radius});
    }
}

static const char *what_balls_are(const rs_scatter *scatter, rs_arena *texts, rs_window visible)
{
    const rs_courses *courses = &scatter->courses;
    rs_window window = rs_courses_knot_window(courses, (uint32_t)scatter->moment);
    rs_time length = window.to - window.from;
    uint64_t iterations = courses->period > 0 ? (uint64_t)((length + courses->period / 2) / courses->period) : 0;
    const char *extent = iterations > 0 ? rs_arena_format(texts, "%s iteration%s", rs_label_count(iterations).text,
                                                          rs_plural(iterations))
                                        : rs_arena_format(texts, "%s", rs_label_time(length).text);
    const char *subject = courses->positions.count == 1 ? "One rank, with none to compare it to:" : "A ball is a rank:";
    if (rs_scatter_shows_mean(scatter))
        return rs_arena_format(texts, "%s its mean over %s", subject, extent);
    return rs_arena_format(texts, "%s its mean over %s around %s", subject, extent,
                           rs_label_within(scatter->time, visible).text);
}

/* Returns where it ends. */
static float write_note(const rs_scatter *scatter, const rs_shot *shot, rs_box area)
{
    rs_canvas *canvas = shot->canvas;
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    const char *note = rs_canvas_fit(canvas, what_balls_are(scatter, &canvas->texts, shot->view->window), style,
                                     area.right - area.left);
    float height = rs_canvas_pixels(canvas, NOTE_HEIGHT);

    rs_canvas_group(canvas, "note", RS_LAYER_SCREEN, area);
    rs_canvas_write(canvas, note, (rs_point){area.left, area.top + height / 2}, 0, RS_TEXT_SMALL,
                    canvas->palette->faint_text);
    return area.top + height;
}

/* A flag stands there, and leaves the ball in sight. */
static rs_point top_of(const rs_orbit *orbit, rs_ball ball)
{
    return rs_point_of(glms_vec3_muladds(orbit->up, ball.radius, rs_vector_of(ball.at)));
}

static void name_strays(rs_scatter *scatter, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    const rs_pick *selection = &shot->view->selection;

    rs_canvas_group(canvas, "stray names", RS_LAYER_SCREEN, scatter->space.scenery.area);
    for (size_t number = 0; number < RS_MIN(scatter->balls.count, MOST_NAMED_STRAYS); number++) {
        const rs_scatter_ball *ball = &scatter->balls.items[number];
        uint32_t rank = rs_scatter_rank(scatter, ball->index);
        bool named = rank == scatter->culprit || (selection->kind != RS_PICK_NOTHING && rank == selection->rank);

        if (ball->astray > 0 && !named)
            rs_space_flag(&scatter->space, canvas, top_of(&scatter->space.orbit, ball->shape), STRAY_STEM,
                          rs_arena_format(&canvas->texts, "Rank %u", rank), ball->shape.color);
    }
}

/* On the floor in front of its lowest ball, where no flag or pin stands. */
static void name_crowd(rs_scatter *scatter, rs_canvas *canvas)
{
    rs_space *space = &scatter->space;
    uint32_t count = scatter->courses.positions.count;
    uint32_t alike = count;
    for (size_t number = 0; number < scatter->balls.count && scatter->balls.items[number].astray > 0; number++)
        alike -= scatter->balls.items[number].ranks;
    if (alike < FEWEST_IN_CROWD || alike < count / 2)
        return;
    rs_point foot = rs_scatter_point(scatter, scatter->middle);
    foot.y = 0;
    rs_point seen = rs_orbit_project(&space->orbit, foot);
    /* A dial there has the place, and names its own rank. */
    for (const rs_dial *dial = scatter->dials; dial < scatter->dials + scatter->dial_count; dial++)
        if (hypotf(seen.x - dial->middle.x, seen.y - dial->middle.y) < dial->outer)
            return;
    float below = seen.y;
    float gap = 0;
    for (const rs_scatter_ball *ball = scatter->balls.items; ball < scatter->balls.items + scatter->balls.count;
         ball++) {
        rs_point pixel;
        if (ball->astray == 0 && rs_space_sees(space, ball->shape.at, &pixel))
            gap = fmaxf(gap, pixel.y + rs_ball_pixels(&space->orbit, ball->shape) - below);
    }
    const char *text = rs_arena_format(&canvas->texts, "%s%s ranks close together", alike == count ? "All " : "",
                                       rs_label_count(alike).text);
    rs_canvas_group(canvas, "crowd's name", RS_LAYER_MARKS, space->scenery.area);
    rs_labels_set(&space->labels, canvas, &space->orbit, rs_title_text(canvas, text, foot), (vec2s){{0, 1}},
                  fmaxf(gap / canvas->scale + CROWD_GAP / 3.0F, CROWD_GAP));
}

/* Where few balls are in sight, each that is clear of the others gets its rank. */
static void number_balls(rs_scatter *scatter, rs_canvas *canvas)
{
    rs_space *space = &scatter->space;
    const rs_scatter_ball *seen[MOST_NUMBERED_BALLS];
    rs_point pixels[MOST_NUMBERED_BALLS];
    size_t count = 0;
    for (size_t number = 0; number < scatter->balls.count; number++) {
        rs_point pixel;
        if (!rs_space_sees(space, scatter->balls.items[number].shape.at, &pixel))
            continue;
        if (count == MOST_NUMBERED_BALLS)
            return;
        pixels[count] = pixel;
        seen[count++] = &scatter->balls.items[number];
    }
    rs_canvas_group(canvas, "numbers", RS_LAYER_MARKS, space->scenery.area);
    for (size_t one = 0; one < count; one++) {
        float radius = rs_ball_pixels(&space->orbit, seen[one]->shape);
        bool clear = seen[one]->ranks == 1 && seen[one]->astray == 0;
        for (size_t other = 0; other < count && clear; other++)
            clear =
                other == one || hypotf(pixels[one].x - pixels[other].x, pixels[one].y - pixels[other].y) > 2 * radius;
        const char *text = rs_arena_format(&canvas->texts, "Rank %u", rs_scatter_rank(scatter, seen[one]->index));
        if (clear)
            rs_labels_set(&space->labels, canvas, &space->orbit, rs_tick_text(canvas, text, seen[one]->shape.at),
                          (vec2s){{0, -1}}, radius / canvas->scale + NUMBER_GAP);
    }
}

static void build(void *state, const rs_shot *shot, rs_box area)
{
    rs_scatter *scatter = state;
    rs_courses_ask(&scatter->courses, shot);
    rs_clusters_ask(&scatter->clusters, shot);
    scatter->space.ranks = shot->trace->ranks;
    scatter->culprit = RS_NONE;
    if (scatter->courses.stamp) {
        choose_moment(scatter, shot);
        scatter->culprit = culprit_now(scatter, shot);
        area.top = fminf(write_note(scatter, shot, area), area.bottom - 1);
    }
    rs_scenery scenery = {&rs_scatter_places, area, half_size(area), .shown = shot->view->window, .timeless = true};
    rs_space_begin(&scatter->space, shot, &scenery);
    if (!scatter->courses.stamp)
        return;
    rs_scatter_gather(scatter, shot);
    rs_scatter_draw_room(scatter, shot);
    rs_scatter_draw_balls(scatter, shot);
    rs_scatter_draw_trails(scatter, shot);
    rs_scatter_draw_links(scatter, shot);
    rs_scatter_draw_dials(scatter, shot);
    call_out(scatter, shot);
    keep_culprit_clear(scatter);
    rs_space_finish(&scatter->space, shot);
    name_strays(scatter, shot);
    rs_scatter_draw_axes(scatter, shot);
    name_crowd(scatter, shot->canvas);
    number_balls(scatter, shot->canvas);
}

static void release(void *state)
{
    rs_scatter *scatter = state;
    rs_courses_release(&scatter->courses);
    RS_ARRAY_RELEASE(scatter->clusters.of);
    RS_ARRAY_RELEASE(scatter->wanderers);
    RS_ARRAY_RELEASE(scatter->balls);
    RS_ARRAY_RELEASE(scatter->trail_points);
    RS_ARRAY_RELEASE(scatter->links);
}

static void extend_legend(const void *state, const rs_view *view, rs_legend *legend)
{
    const rs_scatter *scatter = state;
    const rs_palette *palette = rs_palette_of(view->theme);
    const rs_metric_scale *scale = &scatter->courses.scales[RS_CHANNEL_COLOR];
    if (scatter->courses.measured[RS_CHANNEL_COLOR]) {
        rs_legend_add_scale(legend, RS_LEGEND_RAMP, "Colour", scale, "The metric that colours the balls",
                            palette->ramp[0]);
    } else {
        rs_clusters_extend_legend(&scatter->clusters, scatter->space.ranks, view->theme,
                                  scatter->courses.stamp ? scatter->culprit : RS_NONE, legend);
    }
    if (rs_view_highlights_states(view))
        rs_legend_add_muted(legend, view);
    rs_color trail = rs_cluster_color(view->theme, 0);
    rs_legend_add(legend, RS_LEGEND_LINE, "Trail", "Where a rank has been, up to the playhead or through the window",
                  rs_color_mix(palette->background, trail, 0.3F), trail);
    if (scatter->links.count > 0 || rs_view_hides(view, RS_OVERLAY_MESSAGES))
        rs_legend_add_overlay(legend, view, RS_OVERLAY_MESSAGES, RS_LEGEND_LINE,
                              "Of the selected rank; it tapers toward the receiver", palette->message);
    if (scatter->dial_count > 0)
        rs_legend_add(legend, RS_LEGEND_LINE, "Dial: single calls",
                      "One iteration of the rank, clockwise from the top, in the timeline's colours",
                      palette->states[RS_STATE_COMPUTING], palette->states[RS_STATE_WAITING]);
    if (scatter->space.pins.count > 0)
        rs_legend_add(legend, RS_LEGEND_DIAMOND, "Abnormal", "A visit of this rank is far longer than its like",
                      palette->abnormal, palette->abnormal);
    rs_space_extend_legend(view, legend);
}

static const struct rs_scene_methods methods = {
    .state_size = sizeof(rs_scatter),
    .build = build,
    .release = release,
    .pick = rs_space_pick,
    .hint = rs_space_hint,
    .input = rs_space_input,
    .frame = rs_space_frame,
    .legend = extend_legend,
};

const rs_scene rs_scene_scatter = {
    .name = "scatter",
    .title = "Scatter",
    .question = "Which ranks behave alike, and which stray?",
    .spatial = true,
    .channels = (1U << RS_CHANNEL_COUNT) - 1,
    .first_turn = 0.42F,
    .first_tilt = 0.38F,
    .methods = &methods,
};
