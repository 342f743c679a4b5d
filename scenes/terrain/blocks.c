/* Single calls, as blocks with names. */
#include <string.h>

#include "scenes/naming.h"
#include "scenes/terrain/terrain.h"

enum { TRIANGLES_A_BLOCK = 6, MOST_NAMES = 48, FEWEST_RANKS_A_NAME = 8 };

/* In points. */
enum { NARROWEST_NAMED = 40, SHALLOWEST_NAMED = 8, NAME_INSET = 3 };

static const char MPI_PREFIX[] = "MPI_";

static const float BLOCKS_SHARE = 0.5F; /* of the picture's triangles */

/* The gap that tells a block from the next: a share of the window, up to a share of the block. */
static const float GAP = 0.0012F;
static const float WIDEST_GAP = 0.1F;

static const float FINEST_BLOCK = 1.0F / 1024;
static const float COARSENING = 1.4F;

rs_solid rs_terrain_block(const rs_terrain *terrain, const rs_terrain_call *call)
{
    float across = rs_land_across(&terrain->land, call->position);
    float reach = RS_BLOCK_DEPTH / 2 / (float)terrain->land.query.count;
    float gap = fminf(GAP, (call->to - call->from) * WIDEST_GAP) / 2;
    return (rs_solid){rs_terrain_point(terrain, call->from + gap, across - reach, 0),
                      rs_terrain_point(terrain, call->to - gap, across + reach, call->height * terrain->resolved)};
}

static rs_color color_of(const rs_terrain *terrain, const rs_shot *shot, const rs_terrain_call *call)
{
    const rs_palette *palette = shot->canvas->palette;
    if (call->span.muted)
        return palette->muted;
    if (terrain->has_coloring)
        return rs_palette_ramp(palette, rs_metric_share(&terrain->coloring.scale, call->values[RS_CHANNEL_COLOR]));
    rs_span_look look = rs_span_look_of(terrain->source, &call->span);
    return rs_palette_state(palette, shot->view->hidden, look.state, look.tone);
}

static size_t count_longer(const rs_terrain_calls *calls, float shortest)
{
    size_t count = 0;
    for (const rs_terrain_call *call = calls->all.items; call < calls->all.items + calls->all.count; call++)
        count += call->to - call->from >= shortest;
    return count;
}

/* The ground keeps the colours of the calls that are too short to be afforded. */
void rs_terrain_draw_blocks(const rs_terrain *terrain, const rs_shot *shot)
{
    const rs_terrain_calls *calls = &terrain->calls;
    if (terrain->resolved <= 0)
        return;
    size_t affordable = (size_t)((float)rs_shot_triangles(shot) * BLOCKS_SHARE / TRIANGLES_A_BLOCK);
    float shortest = 0;
    while (count_longer(calls, shortest) > affordable)
        shortest = fmaxf(shortest * COARSENING, FINEST_BLOCK);
    rs_canvas_group(shot->canvas, "calls", RS_LAYER_WORLD, terrain->space.scenery.area);
    for (const rs_terrain_call *call = calls->all.items; call < calls->all.items + calls->all.count; call++) {
        if (call->to - call->from < shortest)
            continue;
        rs_solid block = rs_terrain_block(terrain, call);
        block.color = color_of(terrain, shot, call);
        rs_canvas_solid(shot->canvas, block);
    }
}

typedef struct nameplate {
    const rs_terrain_call *call;
    rs_point at;
    float room; /* pixels; 0 if there is too little */
} nameplate;

static rs_point seen_at(const rs_terrain *terrain, float x, float y, float z)
{
    return rs_orbit_project(&terrain->space.orbit, (rs_point){x, y, z});
}

/* Level text must stay on a top that slants across the screen. */
static nameplate nameplate_of(const rs_terrain *terrain, const rs_terrain_call *call, float scale)
{
    rs_solid block = rs_terrain_block(terrain, call);
    nameplate plate = {call, {(block.low.x + block.high.x) / 2, block.high.y, (block.low.z + block.high.z) / 2}};
    rs_point start = seen_at(terrain, block.low.x, plate.at.y, plate.at.z);
    rs_point end = seen_at(terrain, block.high.x, plate.at.y, plate.at.z);
    float width = fabsf(end.x - start.x);
    if (start.z <= 0 || end.z <= 0 || width < NARROWEST_NAMED * scale)
        return plate;
    rs_point back = seen_at(terrain, plate.at.x, plate.at.y, block.low.z);
    rs_point front = seen_at(terrain, plate.at.x, plate.at.y, block.high.z);
    float slant = (end.y - start.y) / (end.x - start.x);
    float depth = fabsf(front.y - back.y - slant * (front.x - back.x));
    if (depth >= SHALLOWEST_NAMED * scale && rs_space_sees(&terrain->space, plate.at, &front))
        plate.room = fminf(width - 2 * NAME_INSET * scale, 2 * depth / fmaxf(fabsf(slant), 1e-3F));
    return plate;
}

/* Tall blocks, then waits, then those with the most room. */
static int worthiest_first(const void *left, const void *right)
{
    const nameplate *one = left;
    const nameplate *other = right;
    int by_kind = RS_COMPARE(other->call->span.waiting > 0, one->call->span.waiting > 0);
    int by_height = RS_COMPARE(other->call->height > 2 * RS_BLOCK_BASE, one->call->height > 2 * RS_BLOCK_BASE);
    int by_room = RS_COMPARE(other->room, one->room);
    return by_height ? by_height : by_kind ? by_kind : by_room ? by_room : RS_COMPARE(one->call, other->call);
}

static bool set_name(rs_terrain *terrain, const rs_shot *shot, const nameplate *plate)
{
    rs_canvas *canvas = shot->canvas;
    rs_span_look look = rs_span_look_of(terrain->source, &plate->call->span);
    if (shot->view->hidden & 1U << look.state || rs_space_hides(&terrain->space, plate->at))
        return false;
    rs_text text = rs_tick_text(canvas, "", plate->at);
    bool is_cramped = rs_canvas_measure(canvas, look.name, text.style) > plate->room;
    size_t skipped = is_cramped && strncmp(look.name, MPI_PREFIX, strlen(MPI_PREFIX)) == 0 ? strlen(MPI_PREFIX) : 0;
    text.text = rs_canvas_fit(canvas, look.name + skipped, text.style, plate->room);
    text.color = rs_color_ink(color_of(terrain, shot, plate->call));
    text.anchor = rs_orbit_project(&terrain->space.orbit, plate->at);
    text.align = 0.5F;
    vec2s half = {
        {rs_canvas_measure(canvas, text.text, text.style) / 2 + NAME_INSET * canvas->scale, text.style.size / 2}};
    if (!*text.text ||
        !rs_labels_claim(&terrain->space.labels, (rs_box){text.anchor.x - half.x, text.anchor.y - half.y,
                                                          text.anchor.x + half.x, text.anchor.y + half.y}))
        return false;
    rs_canvas_text(canvas, text);
    return true;
}

/* Like blocks side by side across the ranks share a name or two. */
static bool repeats(const rs_terrain *terrain, const rs_terrain_call *call, const nameplate *named, size_t count)
{
    int64_t reach = RS_MAX(terrain->land.query.count * 2 / 3, FEWEST_RANKS_A_NAME);
    for (const nameplate *plate = named; plate < named + count; plate++) {
        const rs_terrain_call *other = plate->call;
        if (other->span.region == call->span.region && other->from < call->to && call->from < other->to &&
            llabs((int64_t)other->position - call->position) < reach)
            return true;
    }
    return false;
}

void rs_terrain_name_blocks(rs_terrain *terrain, const rs_shot *shot)
{
    const rs_terrain_calls *calls = &terrain->calls;
    if (terrain->resolved < 1)
        return;
    RS_ARRAY(nameplate) plates = {0};
    for (const rs_terrain_call *call = calls->all.items; call < calls->all.items + calls->all.count; call++) {
        nameplate plate = nameplate_of(terrain, call, shot->canvas->scale);
        if (plate.room > 0)
            RS_ARRAY_PUSH(plates, plate);
    }
    RS_ARRAY_SORT(plates, worthiest_first);
    rs_canvas_group(shot->canvas, "call names", RS_LAYER_SCREEN, terrain->space.scenery.area);
    for (size_t index = 0, named = 0; index < plates.count && named < MOST_NAMES; index++)
        if (!repeats(terrain, plates.items[index].call, plates.items, named) &&
            set_name(terrain, shot, &plates.items[index]))
            plates.items[named++] = plates.items[index];
    RS_ARRAY_RELEASE(plates);
}
