/* From ranks to balls. Where the crowd is dense one ball stands for many, and it resolves as the camera nears. */
#include "base/map.h"
#include "scenes/scales.h"
#include "scenes/scatter/scatter.h"

enum {
    MIDDLE_SAMPLE = 255,
    MOST_UNMERGED = 256,
    MOST_BALLS = 12000,
    TRIANGLES_FOR_A_BALL = 6, /* its own two, and its part of all else */
    RARE_PART = 20,           /* a cluster of less than this part of the ranks is kept in front of the crowd */
    CELL_BITS = 20,
};

/* In the world, from the first camera. */
static const float LARGEST_RADIUS = 0.062F;
static const float SMALLEST_RADIUS = 0.012F;
static const float RARE_RADIUS = 0.019F;
static const float STRAY_RADIUS = 0.04F;
static const float CULPRIT_RADIUS = 0.062F;
static const float RARE_LEAD = 0.06F; /* of the way to the eye */

/* Of a ball that fails the highlight. The plain muted colour would be lost on the floor. */
static const float DIMMED_SIZE = 0.6F;
static const float DIMMED_SHEEN = 0.2F;

static const float GROWTH_A_DOUBLING = 0.2F; /* of a ball's radius, with the ranks that it stands for */
static const float SHRINKING = 0.8F;         /* the power of the zoom by which balls shrink in the world */

vec3s rs_scatter_middle(const rs_courses *courses, float moment)
{
    uint32_t count = RS_MIN(courses->positions.count, MIDDLE_SAMPLE);
    float along[3][MIDDLE_SAMPLE];
    for (uint32_t sample = 0; sample < count; sample++) {
        vec3s place =
            rs_courses_place(courses, (uint32_t)((uint64_t)sample * courses->positions.count / count), moment);
        for (size_t axis = 0; axis < RS_COUNT(along); axis++)
            along[axis][sample] = place.raw[axis];
    }
    vec3s middle;
    for (size_t axis = 0; axis < RS_COUNT(along); axis++) {
        rs_sort_floats(along[axis], count);
        middle.raw[axis] = along[axis][(count - 1) / 2];
    }
    return middle;
}

rs_color rs_scatter_color(const rs_scatter *scatter, const rs_view *view, uint32_t index, float moment)
{
    const rs_courses *courses = &scatter->courses;
    const rs_palette *palette = rs_palette_of(view->theme);
    if (courses->dimmed.items[index])
        return rs_color_mix(palette->muted, palette->faint_text, DIMMED_SHEEN);
    if (courses->measured[RS_CHANNEL_COLOR])
        return rs_palette_ramp(palette, rs_metric_share(&courses->scales[RS_CHANNEL_COLOR],
                                                        rs_courses_value(courses, RS_CHANNEL_COLOR, index, moment)));
    if (rs_scatter_rank(scatter, index) == scatter->culprit)
        return palette->states[RS_STATE_WAITING];
    return rs_cluster_color(view->theme, rs_cluster_of(&scatter->clusters, courses->positions.first + index));
}

/* How much smaller things are made as the camera nears, so that it sees between them. */
static float shrinking_of(const rs_scatter *scatter, const rs_view *view)
{
    static const float NEAREST = 0.05F;
    static const float FARTHEST = 2;
    vec3s crowd = rs_vector_of(rs_scatter_point(scatter, scatter->middle));
    float away = glms_vec3_distance(rs_vector_of(scatter->space.orbit.eye.position), crowd);
    float in_flight = RS_CLAMP(away / FARTHEST, NEAREST, 1);
    return powf(fminf(exp2f(-view->camera.closeness), glm_lerp(1, in_flight, view->camera.flight)), SHRINKING);
}

static float crowd_radius(uint32_t ranks)
{
    return fmaxf(LARGEST_RADIUS / powf((float)ranks, 0.22F), SMALLEST_RADIUS);
}

static uint64_t cell_key(vec3s place, float cells, uint32_t cluster)
{
    uint64_t key = cluster;
    for (size_t axis = 0; axis < RS_COUNT(place.raw); axis++)
        key = key << CELL_BITS | (uint32_t)(RS_CLAMP(place.raw[axis], 0, 1) * cells);
    return key;
}

typedef struct sieve {
    rs_scatter *scatter;
    float cells; /* along an axis */
    size_t most;
    uint32_t culprit; /* indices */
    uint32_t selected;
    size_t strays;
    rs_map balls; /* for each cell, 1 + the number of its ball, or RS_NONE if that is out of sight */
} sieve;

static bool in_sight(const rs_scatter *scatter, rs_point at)
{
    return rs_space_sees(&scatter->space, at, &(rs_point){0});
}

static void sift(sieve *self, uint32_t index)
{
    rs_scatter *scatter = self->scatter;
    const rs_courses *courses = &scatter->courses;
    vec3s place = rs_courses_place(courses, index, scatter->moment);
    float squared = glms_vec3_distance2(place, scatter->middle);
    bool strays = squared > RS_STRAY_DISTANCE * RS_STRAY_DISTANCE;
    rs_scatter_ball ball = {index, 1, strays ? sqrtf(squared) : 0, {rs_scatter_point(scatter, place)}};
    self->strays += strays;
    /* More strays than this are a crowd of their own, and one of them that is alone still gets a ball. */
    bool apart = strays && self->strays <= MOST_UNMERGED;
    if (apart || courses->positions.count <= MOST_UNMERGED || index == self->culprit || index == self->selected) {
        RS_ARRAY_PUSH(scatter->balls, ball);
        return;
    }
    /* Dimmed ranks merge as a cluster of their own, so that they swallow no highlighted one. */
    uint32_t cluster = courses->dimmed.items[index]
                           ? RS_SHOWN_CLUSTERS
                           : rs_cluster_of(&scatter->clusters, courses->positions.first + index);
    uint32_t *number = rs_map_insert(&self->balls, cell_key(place, self->cells, cluster));
    if (*number == 0 && in_sight(scatter, ball.shape.at)) {
        RS_ARRAY_PUSH(scatter->balls, ball);
        *number = (uint32_t)scatter->balls.count;
    } else if (*number == 0) {
        *number = RS_NONE;
    } else if (*number != RS_NONE) {
        scatter->balls.items[*number - 1].ranks++;
    }
}

/* False if that makes too many balls. */
static bool sift_all(sieve self)
{
    rs_scatter *scatter = self.scatter;
    self.balls = RS_MAP_OF(uint32_t);
    scatter->balls.count = 0;
    for (uint32_t index = 0; index < scatter->courses.positions.count && scatter->balls.count <= self.most; index++)
        sift(&self, index);
    rs_map_release(&self.balls);
    return scatter->balls.count <= self.most;
}

static int farthest_first(const void *one, const void *other)
{
    const rs_scatter_ball *first = one;
    const rs_scatter_ball *second = other;
    int order = RS_COMPARE(second->astray, first->astray);
    return order ? order : RS_COMPARE(first->index, second->index);
}

/* Whether the rank is kept in front of the crowd: it is highlighted, or else in a rare cluster. */
static bool leads(const rs_scatter *scatter, uint32_t index)
{
    if (scatter->courses.highlights)
        return !scatter->courses.dimmed.items[index];
    const rs_clusters *clusters = &scatter->clusters;
    uint32_t cluster = rs_cluster_of(clusters, scatter->courses.positions.first + index);
    return cluster > 0 && clusters->items[cluster].size < scatter->space.ranks->count / RARE_PART;
}

static void shape_balls(rs_scatter *scatter, const rs_view *view, float shrinking)
{
    float usual = crowd_radius(scatter->courses.positions.count);
    size_t strays = 0;
    while (strays < scatter->balls.count && scatter->balls.items[strays].astray > 0)
        strays++;
    for (rs_scatter_ball *ball = scatter->balls.items; ball < scatter->balls.items + scatter->balls.count; ball++) {
        float radius = usual * (1 + GROWTH_A_DOUBLING * log2f((float)ball->ranks));
        if (rs_scatter_rank(scatter, ball->index) == scatter->culprit)
            radius = CULPRIT_RADIUS;
        else if (ball->astray > 0)
            radius = fmaxf(radius, fminf(crowd_radius((uint32_t)strays), STRAY_RADIUS));
        else if (leads(scatter, ball->index))
            radius = fmaxf(radius, RARE_RADIUS);
        if (scatter->courses.dimmed.items[ball->index])
            radius *= DIMMED_SIZE;
        ball->shape.radius = radius * shrinking;
        ball->shape.color = rs_scatter_color(scatter, view, ball->index, scatter->moment);
    }
}

void rs_scatter_gather(rs_scatter *scatter, const rs_shot *shot)
{
    const rs_pick *selection = &shot->view->selection;
    float shrinking = shrinking_of(scatter, shot->view);
    float finest = 2 * scatter->space.scenery.half.z / (SMALLEST_RADIUS * shrinking);
    sieve self = {
        .scatter = scatter,
        .cells = exp2f(fminf(floorf(log2f(finest)), CELL_BITS - 1)),
        .most = RS_CLAMP(rs_shot_triangles(shot) / TRIANGLES_FOR_A_BALL, 2 * MOST_UNMERGED, MOST_BALLS),
        .culprit = rs_scatter_index(scatter, scatter->culprit),
        .selected = selection->kind == RS_PICK_NOTHING ? RS_NONE : rs_scatter_index(scatter, selection->rank),
    };
    while (!sift_all(self))
        self.cells /= 2;
    RS_ARRAY_SORT(scatter->balls, farthest_first);
    shape_balls(scatter, shot->view, shrinking);
}

void rs_scatter_draw_balls(const rs_scatter *scatter, const rs_shot *shot)
{
    vec3s eye = rs_vector_of(scatter->space.orbit.eye.position);
    for (size_t number = 0; number < scatter->balls.count; number++) {
        const rs_scatter_ball *ball = &scatter->balls.items[number];
        if (number == 0 || (ball->astray > 0) != (ball[-1].astray > 0))
            rs_canvas_group(shot->canvas, ball->astray > 0 ? "strays" : "crowd", RS_LAYER_WORLD,
                            scatter->space.scenery.area);
        rs_ball shape = ball->shape;
        /* Along the line of sight, so it keeps its place in the picture. */
        if (ball->astray == 0 && leads(scatter, ball->index)) {
            shape.at = rs_point_of(glms_vec3_lerp(rs_vector_of(shape.at), eye, RARE_LEAD));
            shape.radius *= 1 - RARE_LEAD;
        }
        rs_canvas_ball(shot->canvas, shape);
    }
}
