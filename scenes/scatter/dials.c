/* Single calls: a dial round a ball, on which one iteration of that rank runs clockwise from the top. */
#include "scenes/naming.h"
#include "scenes/scatter/scatter.h"
#include "scenes/sifting.h"
#include "scenes/ticks.h"

enum { MOST_CALLS = 2000, SHORTEST_PART = 720, SEGMENTS_A_TURN = 96, NAMED_PART = 24, NAME_SIZE = 28, MOST_TRIES = 48 };

/* In points. */
enum { LEAST_RADIUS = 58, BALL_GAP = 14, BAND = 13, NAME_GAP = 5, HAND = 6 };

/* The camera's closeness, or its share of flight, from which balls that are not selected get a dial. */
static const float NEAR_CLOSENESS = 1;
static const float NEAR_FLIGHT = 0.5F;

static rs_point on_dial(const rs_dial *dial, float turn, float radius)
{
    float angle = 2 * GLM_PIf * turn;
    return (rs_point){dial->middle.x + radius * sinf(angle), dial->middle.y - radius * cosf(angle), dial->middle.z};
}

static float turn_at(const rs_dial *dial, rs_time time)
{
    return RS_CLAMP((float)((double)(time - dial->window.from) / (double)(dial->window.to - dial->window.from)), 0, 1);
}

/* In whole periods, so that the question seldom changes while time plays. */
static rs_window iteration_at(const rs_scatter *scatter, rs_window visible, rs_time time)
{
    rs_time period = scatter->courses.period;
    if (period <= 0)
        period = RS_MAX((visible.to - visible.from) / RS_MAX(scatter->courses.knots, 1), 1);
    if (visible.to - visible.from < 2 * period)
        return visible;
    rs_time start = visible.from + (RS_CLAMP(time, visible.from, visible.to - 1) - visible.from) / period * period;
    start = RS_MIN(start, visible.to - period);
    return (rs_window){start, start + period};
}

static void draw_arc(rs_canvas *canvas, const rs_dial *dial, vec2s turns, vec2s radii, rs_color color)
{
    int segments = (int)ceilf((turns.y - turns.x) * SEGMENTS_A_TURN);
    for (int segment = 0; segment < segments; segment++) {
        float from = glm_lerp(turns.x, turns.y, (float)segment / (float)segments);
        float to = glm_lerp(turns.x, turns.y, (float)(segment + 1) / (float)segments);
        rs_canvas_quad(canvas, (rs_vertex[]){{on_dial(dial, from, radii.x), color},
                                             {on_dial(dial, from, radii.y), color},
                                             {on_dial(dial, to, radii.y), color},
                                             {on_dial(dial, to, radii.x), color}});
    }
}

static bool is_picked(const rs_span *span, const rs_pick *pick)
{
    return pick->kind == RS_PICK_CALL && pick->location == span->location && pick->time >= span->start &&
           pick->time < span->end;
}

static void draw_calls(const rs_dial *dial, const rs_shot *shot, const rs_answer *answer)
{
    rs_canvas *canvas = shot->canvas;
    float edge = 1.5F * canvas->scale;
    vec2s radii = {{dial->inner, dial->outer}};
    vec2s rim = {{dial->inner - edge, dial->outer + edge}};
    draw_arc(canvas, dial, (vec2s){{0, 1}}, rim, canvas->palette->background);
    for (const rs_span *span = answer->spans.items; span < answer->spans.items + answer->spans.count; span++) {
        vec2s turns = {{turn_at(dial, span->start), turn_at(dial, span->end)}};
        rs_span_look look = rs_span_look_of(shot->trace->source, span);
        if (is_picked(span, &shot->frame->hover) || is_picked(span, &shot->view->selection))
            draw_arc(canvas, dial, turns, (vec2s){{rim.x - edge, rim.y + edge}}, canvas->palette->outline);
        draw_arc(canvas, dial, turns, radii,
                 rs_palette_state(canvas->palette, rs_view_hidden_in(shot->view, span), look.state, look.tone));
    }
    rs_canvas_line(canvas, on_dial(dial, 0, dial->inner - HAND * canvas->scale), on_dial(dial, 0, rim.y), edge,
                   canvas->palette->text);
}

/* On a plate beside the dial, if there is room. */
static bool write_beside(rs_scatter *scatter, rs_canvas *canvas, const rs_dial *dial, float turn, const char *text)
{
    rs_font_style style = rs_canvas_type(canvas, RS_TEXT_SMALL);
    vec2s half = {{rs_canvas_measure(canvas, text, style) / 2 + 2 * canvas->scale, 0.65F * style.size}};
    rs_point at = on_dial(dial, turn, dial->outer + NAME_GAP * canvas->scale);
    at.x += half.x * RS_CLAMP(2 * sinf(2 * GLM_PIf * turn), -1, 1);
    at.y -= half.y * cosf(2 * GLM_PIf * turn);
    rs_box plate = {at.x - half.x, at.y - half.y, at.x + half.x, at.y + half.y};
    if (!rs_labels_claim(&scatter->space.labels, plate))
        return false;
    rs_canvas_plate(canvas, plate, at.z, rs_color_faded(canvas->palette->background, 0.85F));
    rs_canvas_write(canvas, text, at, 0.5F, RS_TEXT_SMALL, canvas->palette->text);
    return true;
}

static void name_calls(rs_scatter *scatter, const rs_shot *shot, const rs_dial *dial, const rs_answer *answer)
{
    rs_canvas *canvas = shot->canvas;
    write_beside(scatter, canvas, dial, 0.5F,
                 rs_arena_format(&canvas->texts, "Rank %u: %s from %s", dial->rank,
                                 rs_label_time(dial->window.to - dial->window.from).text,
                                 rs_label_within(dial->window.from, shot->view->window).text));
    for (const rs_span *span = answer->spans.items; span < answer->spans.items + answer->spans.count; span++) {
        float from = turn_at(dial, span->start);
        float to = turn_at(dial, span->end);
        char name[NAME_SIZE];
        rs_name_clean(name, sizeof name, rs_span_look_of(shot->trace->source, span).name);
        static const float places[] = {0.5F, 0.25F, 0.75F};
        for (size_t place = 0; place < RS_COUNT(places) && !span->muted && (to - from) * NAMED_PART >= 1; place++)
            if (write_beside(scatter, canvas, dial, glm_lerp(from, to, places[place]), name))
                break;
    }
}

static bool stands_clear(const rs_scatter *scatter, const rs_dial *dial, const rs_scatter_ball *own)
{
    for (const rs_dial *other = scatter->dials; other < scatter->dials + scatter->dial_count; other++)
        if (hypotf(other->middle.x - dial->middle.x, other->middle.y - dial->middle.y) <
            2 * (other->outer + dial->outer))
            return false;
    for (const rs_scatter_ball *ball = scatter->balls.items; ball < scatter->balls.items + scatter->balls.count;
         ball++) {
        rs_point seen = rs_orbit_project(&scatter->space.orbit, ball->shape.at);
        if (ball != own && seen.z > 0 && hypotf(seen.x - dial->middle.x, seen.y - dial->middle.y) < dial->outer)
            return false;
    }
    return true;
}

static void add_dial(rs_scatter *scatter, const rs_shot *shot, const rs_scatter_ball *ball, bool selected)
{
    rs_canvas *canvas = shot->canvas;
    rs_dial dial = {.rank = rs_scatter_rank(scatter, ball->index), .at = ball->shape.at};
    if (!rs_space_sees(&scatter->space, dial.at, &dial.middle))
        return;
    dial.inner = fmaxf(LEAST_RADIUS * canvas->scale,
                       rs_ball_pixels(&scatter->space.orbit, ball->shape) + BALL_GAP * canvas->scale);
    dial.outer = dial.inner + BAND * canvas->scale;
    if (scatter->dial_count > 0 && !stands_clear(scatter, &dial, ball))
        return;
    const rs_pick *selection = &shot->view->selection;
    bool at_selection = selected && (rs_scatter_shows_mean(scatter) || !shot->view->playback.playing);
    rs_window window = iteration_at(scatter, shot->view->window, at_selection ? selection->time : scatter->time);
    rs_query query = {.kind = RS_QUERY_STATES,
                      .window = window,
                      .ranks = shot->trace->ranks,
                      .first = scatter->courses.positions.first + ball->index,
                      .count = 1,
                      .shortest = (window.to - window.from) / SHORTEST_PART,
                      .limit = MOST_CALLS};
    const rs_answer *answer = rs_shot_ask(shot, "scatter calls", scatter->dial_count, &query);
    dial.location = rs_source_rank(shot->trace->source, dial.rank).first_location;
    dial.drawn = answer && answer->query.first == query.first;
    dial.window = dial.drawn ? answer->query.window : window;
    scatter->dials[scatter->dial_count++] = dial;
    if (!dial.drawn)
        return;
    rs_canvas_group(canvas, "dials", RS_LAYER_SCREEN, scatter->space.scenery.area);
    draw_calls(&dial, shot, answer);
    name_calls(scatter, shot, &dial, answer);
}

static const rs_scatter_ball *most_central(const rs_scatter *scatter)
{
    rs_box area = scatter->space.scenery.area;
    const rs_scatter_ball *found = NULL;
    float nearest = INFINITY;
    for (const rs_scatter_ball *ball = scatter->balls.items; ball < scatter->balls.items + scatter->balls.count;
         ball++) {
        rs_point pixel;
        bool seen = rs_space_sees(&scatter->space, ball->shape.at, &pixel);
        float away = hypotf(pixel.x - (area.left + area.right) / 2, pixel.y - (area.top + area.bottom) / 2);
        if (seen && away < nearest) {
            found = ball;
            nearest = away;
        }
    }
    return found;
}

void rs_scatter_draw_dials(rs_scatter *scatter, const rs_shot *shot)
{
    const rs_view *view = shot->view;
    const rs_scatter_ball *balls = scatter->balls.items;
    uint32_t selected =
        view->selection.kind == RS_PICK_NOTHING ? RS_NONE : rs_scatter_index(scatter, view->selection.rank);
    scatter->dial_count = 0;
    for (size_t number = 0; number < scatter->balls.count; number++)
        if (balls[number].index == selected)
            add_dial(scatter, shot, &balls[number], true);
    if (view->camera.closeness < NEAR_CLOSENESS && view->camera.flight < NEAR_FLIGHT)
        return;
    const rs_scatter_ball *central = most_central(scatter);
    if (central && central->index != selected)
        add_dial(scatter, shot, central, false);
    /* Each try looks at all balls. The strays come first. */
    for (size_t number = 0, tries = 0;
         number < scatter->balls.count && tries < MOST_TRIES && scatter->dial_count < RS_SCATTER_DIALS; number++) {
        if (balls[number].ranks == 1 && rs_space_sees(&scatter->space, balls[number].shape.at, &(rs_point){0})) {
            tries++;
            add_dial(scatter, shot, &balls[number], false);
        }
    }
}

rs_pick rs_scatter_dial_pick(const rs_scatter *scatter, vec2s pointer, rs_point *at)
{
    for (const rs_dial *dial = scatter->dials; dial < scatter->dials + scatter->dial_count; dial++) {
        rs_point middle = rs_orbit_project(&scatter->space.orbit, dial->at);
        vec2s offset = {{pointer.x - middle.x, pointer.y - middle.y}};
        float away = glms_vec2_norm(offset);
        if (!dial->drawn || away < dial->inner || away > dial->outer)
            continue;
        double turn = fmod(atan2f(offset.x, -offset.y) / (2 * GLM_PI) + 1, 1);
        *at = dial->at;
        return (rs_pick){RS_PICK_CALL, dial->rank, dial->location, RS_NONE,
                         dial->window.from + (rs_time)(turn * (double)(dial->window.to - dial->window.from))};
    }
    return (rs_pick){0};
}
