/* When the land gives way to single calls, and which those are. */
#include "base/map.h"
#include "scenes/sifting.h"
#include "scenes/terrain/terrain.h"

/* Calls are asked for up to these limits, and have wholly taken over at two thirds of them. */
enum { MOST_RANKS = 60, MOST_CALLS = 6000 };

/* Parts of the window: the shortest call that is a block, the least that waiting caused is a mean over, and one that is
 * wholly plain from the first camera. */
enum { SHORTEST_PART = 1000, SMOOTHING_PART = 16, PLAIN_PART = 12 };

/* The share of the time in plain calls at which blocks begin to rise, and at which the land is gone. */
static const float RISING_PLAINNESS = 0.5F;
static const float RISEN_PLAINNESS = 0.7F;

static const float FLIGHT_CLOSENESS = 1.5F;

/* Of the land's, whose peaks are means over less than a long call. */
static const float LEAST_SCALE = 0.4F;

static float rise(float value, float none, float whole)
{
    return RS_CLAMP((value - none) / (whole - none), 0, 1);
}

static float below_limit(size_t count, size_t limit)
{
    return rise((float)count, (float)limit, (float)limit * 2 / 3);
}

/* A moment's call that many wait for would tower over the long one that made them wait. So would the end of a
 * call that the window cuts, where its waiting gathers, over its whole twin. */
static float level_of(const rs_land *land, const rs_terrain_call *call)
{
    float whole = rs_land_along(land, call->span.end) - rs_land_along(land, call->span.start);
    float weight =
        land->query.kind == RS_QUERY_GRID ? (call->to - call->from) / RS_CLAMP(whole, 1.0F / SMOOTHING_PART, 1) : 1;
    return weight * call->values[RS_CHANNEL_HEIGHT];
}

static void list_calls(rs_terrain *terrain, const rs_answer *answer, const rs_survey *heights, const rs_survey *colors)
{
    const rs_land *land = &terrain->land;
    rs_terrain_calls *calls = &terrain->calls;
    calls->all.count = 0;
    calls->scale = land->scale;
    calls->scale.high *= land->query.kind == RS_QUERY_GRID ? LEAST_SCALE : 1;
    for (const rs_span *span = answer->spans.items; span < answer->spans.items + answer->spans.count; span++) {
        rs_terrain_call call = {.span = *span,
                                .position = rs_rank_set_position(
                                    land->query.ranks, rs_source_location(terrain->source, span->location).rank),
                                .from = fmaxf(rs_land_along(land, span->start), 0),
                                .to = fminf(rs_land_along(land, span->end), 1)};
        if (call.from >= call.to || !rs_is_on_land(rs_land_across(land, call.position)))
            continue;
        rs_window time = {span->start, span->end};
        call.values[RS_CHANNEL_HEIGHT] = rs_survey_mean(heights, call.position, time);
        call.values[RS_CHANNEL_COLOR] = terrain->has_coloring ? rs_survey_mean(colors, call.position, time) : NAN;
        calls->scale.high = fmax(calls->scale.high, level_of(land, &call));
        RS_ARRAY_PUSH(calls->all, call);
    }
}

static void set_heights(rs_terrain_calls *calls, const rs_land *land)
{
    for (rs_terrain_call *call = calls->all.items; call < calls->all.items + calls->all.count; call++)
        call->height =
            RS_BLOCK_BASE + (1 - RS_BLOCK_BASE) * fmaxf(rs_metric_share(&calls->scale, level_of(land, call)), 0);
}

/* The share of the ranks' time that is in calls which look long from where the camera is. */
static float plainness(const rs_terrain *terrain, const rs_camera *camera)
{
    const rs_terrain_calls *calls = &terrain->calls;
    float magnified = PLAIN_PART * exp2f(fmaxf(camera->closeness, FLIGHT_CLOSENESS * camera->flight));
    float plain = 0;
    for (const rs_terrain_call *call = calls->all.items; call < calls->all.items + calls->all.count; call++)
        plain += (call->to - call->from) * fminf((call->to - call->from) * magnified, 1);
    return plain / (float)terrain->land.query.count;
}

void rs_terrain_resolve(rs_terrain *terrain, const rs_shot *shot, const rs_survey *heights, const rs_survey *colors)
{
    const rs_query *grid = &terrain->land.query;
    rs_positions shown = rs_view_positions(shot->view);
    rs_window window = shot->view->window;
    terrain->resolved = 0;
    if (shown.count >= MOST_RANKS)
        return;
    rs_query query = {.kind = RS_QUERY_STATES,
                      .window = window,
                      .ranks = shot->trace->ranks,
                      .first = shown.first,
                      .count = shown.count,
                      .shortest = RS_MAX((window.to - window.from) / SHORTEST_PART, 1),
                      .limit = MOST_CALLS};
    const rs_answer *answer = rs_shot_ask(shot, "terrain calls", 0, &query);
    if (!answer || answer->truncated || answer->spans.count == 0)
        return;
    uint64_t stamp = rs_hash_mix(rs_hash_mix(answer->serial, heights->serial), colors->serial);
    if (terrain->calls.stamp != stamp) {
        list_calls(terrain, answer, heights, colors);
        set_heights(&terrain->calls, &terrain->land);
        terrain->calls.stamp = stamp;
    }
    float few = fminf(below_limit(grid->count, MOST_RANKS), below_limit(answer->spans.count, MOST_CALLS));
    float resolved = fminf(few, rise(plainness(terrain, &shot->view->camera), RISING_PLAINNESS, RISEN_PLAINNESS));
    terrain->resolved = shot->frame->moving ? resolved : roundf(resolved);
}

const rs_terrain_call *rs_terrain_call_at(const rs_terrain *terrain, uint32_t position, float along)
{
    const rs_terrain_call *calls = terrain->calls.all.items;
    size_t after = 0;
    for (size_t high = terrain->resolved > 0 ? terrain->calls.all.count : 0; after < high;) {
        size_t middle = after + (high - after) / 2;
        if (calls[middle].position < position || (calls[middle].position == position && calls[middle].from <= along))
            after = middle + 1;
        else
            high = middle;
    }
    return after > 0 && calls[after - 1].position == position && along <= calls[after - 1].to ? &calls[after - 1]
                                                                                              : NULL;
}

float rs_terrain_height(const rs_terrain *terrain, float along, float across)
{
    const rs_land *land = &terrain->land;
    float height = terrain->resolved < 1 ? rs_land_height(land, along, across) * (1 - terrain->resolved) : 0;
    uint32_t position = rs_land_lane(land, across);
    bool in_lane = fabsf(across - rs_land_across(land, position)) * (float)land->query.count <= RS_BLOCK_DEPTH / 2;
    const rs_terrain_call *call = in_lane ? rs_terrain_call_at(terrain, position, along) : NULL;
    return call ? fmaxf(height, call->height * terrain->resolved) : height;
}
