/* Where ranks have been, up to the playhead. Among many ranks only those that matter have a trail. */
#include "scenes/scatter/scatter.h"

enum { MOST_WANDERERS = 32, MOST_TRAILED_STRAYS = 8, POINTS_IN_FADE = 12 };

static const float NOTABLE_JOURNEY = 0.2F; /* in lengths of an axis */
static const float FAINTEST = 0.4F;

/* Its farthest from where it usually is in the crowd. A change that all ranks make together counts for nothing. */
static float journey_of(const rs_courses *courses, uint32_t index, const vec3s *middles)
{
    vec3s usual = glms_vec3_sub(rs_courses_place(courses, index, (float)courses->knots), middles[courses->knots]);
    float farthest = 0;
    for (uint32_t knot = 0; knot < courses->knots; knot++) {
        vec3s offset = glms_vec3_sub(rs_courses_place(courses, index, (float)knot), middles[knot]);
        farthest = fmaxf(farthest, glms_vec3_distance2(offset, usual));
    }
    return sqrtf(farthest);
}

/* From each of a few equal parts of the ranks, the one that moves most. The first always has a trail, to show how the
 * crowd moves. */
static void find_wanderers(rs_scatter *scatter)
{
    const rs_courses *courses = &scatter->courses;
    vec3s *middles = RS_NEW(vec3s, courses->knots + 1);
    for (uint32_t knot = 0; knot <= courses->knots; knot++)
        middles[knot] = rs_scatter_middle(courses, (float)knot);
    uint64_t count = courses->positions.count;
    uint64_t parts = RS_MIN(count, MOST_WANDERERS);
    scatter->wanderers.count = 0;
    for (uint64_t part = 0; part < parts; part++) {
        uint32_t best = (uint32_t)(part * count / parts);
        float longest = NOTABLE_JOURNEY;
        for (uint32_t index = best; index < (part + 1) * count / parts; index++) {
            float journey = journey_of(courses, index, middles);
            best = journey > longest ? index : best;
            longest = fmaxf(journey, longest);
        }
        if (part == 0 || count == parts || longest > NOTABLE_JOURNEY)
            RS_ARRAY_PUSH(scatter->wanderers, best);
    }
    free(middles);
    scatter->wanderers_stamp = courses->stamp;
}

static bool has_trail(const rs_scatter *scatter, uint32_t index)
{
    for (size_t point = 0; point < scatter->trail_points.count; point++)
        if (scatter->trail_points.items[point].index == index)
            return true;
    return false;
}

static void draw_trail(rs_scatter *scatter, const rs_shot *shot, uint32_t index, float opacity)
{
    const rs_courses *courses = &scatter->courses;
    rs_canvas *canvas = shot->canvas;
    if (index == RS_NONE || courses->knots == 1 || has_trail(scatter, index))
        return;
    bool whole = rs_scatter_shows_mean(scatter);
    float end = fminf(scatter->moment, (float)courses->knots - 1);
    for (uint32_t knot = 0; knot <= (uint32_t)end; knot++) {
        rs_point from = rs_scatter_point(scatter, rs_courses_place(courses, index, (float)knot));
        rs_point to = rs_scatter_point(scatter, rs_courses_place(courses, index, fminf((float)knot + 1, end)));
        float fresh = whole ? FAINTEST : fmaxf(1 - (end - (float)knot) / POINTS_IN_FADE, FAINTEST);
        rs_color color = rs_color_faded(rs_scatter_color(scatter, shot->view, index, (float)knot), fresh * opacity);
        rs_canvas_line(canvas, from, to, (0.6F + 1.6F * fresh) * canvas->scale, color);
        rs_canvas_line(canvas, from, from, (2.5F + 2.5F * fresh) * canvas->scale, color);
        RS_ARRAY_PUSH(scatter->trail_points, (rs_trail_point){from, index, knot});
    }
}

void rs_scatter_draw_trails(rs_scatter *scatter, const rs_shot *shot)
{
    static const float CROWD_OPACITY = 0.6F;
    const rs_pick *selection = &shot->view->selection;
    if (scatter->wanderers_stamp != scatter->courses.stamp)
        find_wanderers(scatter);
    scatter->trail_points.count = 0;
    rs_canvas_group(shot->canvas, "trails", RS_LAYER_MARKS, scatter->space.scenery.area);
    if (selection->kind != RS_PICK_NOTHING)
        draw_trail(scatter, shot, rs_scatter_index(scatter, selection->rank), 1);
    draw_trail(scatter, shot, rs_scatter_index(scatter, scatter->culprit), 1);
    for (size_t number = 0; number < RS_MIN(scatter->balls.count, MOST_TRAILED_STRAYS); number++)
        if (scatter->balls.items[number].astray > 0)
            draw_trail(scatter, shot, scatter->balls.items[number].index, 1);
    for (size_t number = 0; number < scatter->wanderers.count; number++)
        draw_trail(scatter, shot, scatter->wanderers.items[number], CROWD_OPACITY);
}
