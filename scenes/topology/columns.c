/* The solid things: a column for each rank where that can be seen and afforded, and otherwise a skin with columns for
 * the ranks that stand out and those near the camera. */
#include "scenes/topology/topology.h"

enum { TRIANGLES_A_SOLID = 6, RING_CORNERS = 96, MOST_PLUMB_LINES = 128 };

/* In points. */
static const float SMALLEST_SEAT = 18;  /* with a column; the gaps between smaller ones would make moiré */
static const float THINNEST_COLUMN = 9; /* that stands out */

static const float SOLIDS_SHARE = 0.65F; /* of the picture's triangles */

/* Shares of the pitch. */
static const float COLUMN_WIDTH = 0.68F;
static const float CUBE_WIDTH = 0.86F;
static const float THINNEST_EPISODE = 0.25F;

static void add_body(rs_topology *topology, rs_canvas *canvas, const rs_episode *shows, float width, float bottom,
                     float top)
{
    rs_point at = rs_site_point(&topology->site, topology->site.seats[shows->rank]);
    rs_solid solid = {
        {at.x - width / 2, bottom, at.z - width / 2}, {at.x + width / 2, top, at.z + width / 2}, shows->load.color};
    rs_canvas_solid(canvas, solid);
    RS_ARRAY_PUSH(topology->bodies, (rs_body){solid, *shows, RS_NONE});
}

static float column_width(const rs_site *site)
{
    return site->pitch * (rs_site_is_layered(site) ? CUBE_WIDTH : COLUMN_WIDTH);
}

static float thinnest_width(const rs_topology *topology)
{
    return topology->site.pitch * THINNEST_COLUMN / topology->seat_points;
}

static void add_column(rs_topology *topology, rs_canvas *canvas, uint32_t rank, float width)
{
    rs_point top;
    if (rs_topology_top(topology, rank, &top))
        add_body(topology, canvas, &(rs_episode){rank, topology->loads.time, *rs_loads_of(&topology->loads, rank)},
                 width, rs_site_point(&topology->site, topology->site.seats[rank]).y, top.y);
}

/* For each square block of the deck, its tallest raised rank or RS_NONE. Returns how many have one. */
static size_t merge_raised(const rs_topology *topology, uint32_t block, uint32_t *tallest, size_t count)
{
    const rs_site *site = &topology->site;
    const rs_loads *loads = &topology->loads;
    size_t filled = 0;
    for (size_t index = 0; index < count; index++)
        tallest[index] = RS_NONE;
    for (size_t index = 0; index < loads->raised.count; index++) {
        uint32_t rank = loads->raised.items[index];
        const rs_seat *seat = rs_site_seat(site, rank);
        if (!seat || seat->at[RS_UPWARD] != site->layer)
            continue;
        uint32_t *holder = &tallest[(size_t)(seat->at[RS_ALONG_Z] / block) * (site->sizes[RS_ALONG_X] / block + 1) +
                                    seat->at[RS_ALONG_X] / block];
        filled += *holder == RS_NONE;
        if (*holder == RS_NONE || rs_loads_of(loads, rank)->height > rs_loads_of(loads, *holder)->height)
            *holder = rank;
    }
    return filled;
}

/* They are kept wide enough to see. Where they would overlap, or are too many, the tallest stands for its block. */
static void draw_raised(rs_topology *topology, rs_canvas *canvas, size_t most)
{
    const rs_site *site = &topology->site;
    uint32_t block = 1;
    while ((float)block * 2 * site->pitch < thinnest_width(topology))
        block *= 2;
    for (bool drawn = topology->loads.raised.count == 0; !drawn; block *= 2) {
        size_t count = (size_t)(site->sizes[RS_ALONG_X] / block + 1) * (site->sizes[RS_ALONG_Z] / block + 1);
        uint32_t *tallest = RS_NEW(uint32_t, count);
        drawn = merge_raised(topology, block, tallest, count) <= RS_MAX(most, 1);
        /* A hair wider than a near column in the same seat, which it hides. */
        float width = fmaxf(thinnest_width(topology), column_width(site) * (float)block * 1.02F);
        for (size_t index = 0; drawn && index < count; index++)
            add_column(topology, canvas, tallest[index], width);
        free(tallest);
    }
}

static void draw_patch(rs_topology *topology, rs_canvas *canvas, rs_patch patch)
{
    for (uint32_t number = 0; number < rs_patch_seats(patch); number++)
        add_column(topology, canvas, rs_site_occupant(&topology->site, rs_patch_seat(patch, number)),
                   column_width(&topology->site));
}

static void draw_stack(rs_topology *topology, rs_canvas *canvas, size_t most)
{
    const rs_site *site = &topology->site;
    float widest = fmaxf(column_width(site), thinnest_width(topology));
    bool few =
        topology->loads.episodes.count <= MOST_PLUMB_LINES || topology->loads.episodes.items[MOST_PLUMB_LINES].waits;
    rs_canvas_group(canvas, "stack", RS_LAYER_WORLD, topology->space.scenery.area);
    for (size_t index = 0; index < topology->loads.episodes.count && most > 0; index++) {
        const rs_episode *episode = &topology->loads.episodes.items[index];
        const rs_seat *seat = rs_site_seat(site, episode->rank);
        float bottom = rs_topology_level(topology, episode->time.from);
        float top = rs_topology_level(topology, episode->time.to);
        if (!seat || seat->at[RS_UPWARD] != site->layer || top <= bottom)
            continue;
        add_body(topology, canvas, episode, widest * fmaxf(episode->load.height, THINNEST_EPISODE), bottom, top);
        most--;
        /* A plumb line tells which seat it is over. */
        if (few && !episode->waits) {
            rs_point foot = rs_site_point(site, *seat);
            rs_canvas_line(canvas, foot, (rs_point){foot.x, bottom, foot.z}, canvas->scale,
                           rs_color_mix(canvas->palette->background, episode->load.color, 0.45F));
        }
    }
}

static void draw_frame(rs_canvas *canvas, rs_point extent, float height, float width, rs_color color)
{
    const rs_point corners[] = {{-extent.x, height, -extent.z},
                                {extent.x, height, -extent.z},
                                {extent.x, height, extent.z},
                                {-extent.x, height, extent.z}};
    for (size_t index = 0; index < RS_COUNT(corners); index++)
        rs_canvas_line(canvas, corners[index], corners[(index + 1) % RS_COUNT(corners)], width * canvas->scale, color);
}

/* What is cut away is an outline. Ranks that stand out in other layers float in it, or show through the rest. */
static void draw_other_layers(rs_topology *topology, rs_canvas *canvas, size_t most)
{
    const rs_site *site = &topology->site;
    rs_point extent = rs_site_extent(site);
    rs_color ghost = rs_color_faded(canvas->palette->faint_text, 0.45F);
    rs_canvas_group(canvas, "other layers", RS_LAYER_MARKS, topology->space.scenery.area);
    if (site->layer + 1 < site->sizes[RS_UPWARD] && !topology->stacked) {
        draw_frame(canvas, extent, extent.y, 1, ghost);
        for (int corner = 0; corner < 4; corner++) {
            rs_point top = {corner & 1 ? extent.x : -extent.x, extent.y, corner & 2 ? extent.z : -extent.z};
            rs_canvas_line(canvas, (rs_point){top.x, rs_site_surface(site), top.z}, top, canvas->scale, ghost);
        }
    }
    for (size_t index = 0; index < topology->loads.raised.count && most > 0; index++) {
        uint32_t rank = topology->loads.raised.items[index];
        rs_point top;
        if (!rs_topology_top(topology, rank, &top) || site->seats[rank].at[RS_UPWARD] == site->layer)
            continue;
        const rs_load *load = rs_loads_of(&topology->loads, rank);
        if (site->seats[rank].at[RS_UPWARD] < site->layer)
            rs_canvas_line(canvas, top, top, 2 * THINNEST_COLUMN * load->height * canvas->scale, load->color);
        else if (!topology->stacked)
            add_body(topology, canvas, &(rs_episode){rank, topology->loads.time, *load},
                     column_width(site) * load->height, top.y - site->storey * load->height, top.y);
        most--;
    }
}

static void draw_plate(rs_canvas *canvas, rs_point low, rs_point high, rs_color color)
{
    rs_canvas_quad(
        canvas,
        (rs_vertex[]){{low, color}, {{high.x, low.y, low.z}, color}, {high, color}, {{low.x, low.y, high.z}, color}});
}

/* The floor under single columns: a disc for a ring or a graph, a plate for each node, and one for a grid. */
static void draw_floor(const rs_topology *topology, rs_canvas *canvas)
{
    const rs_site *site = &topology->site;
    rs_point extent = rs_site_extent(site);
    rs_color color = rs_color_mix(canvas->palette->surface, canvas->palette->rule, 0.4F);
    float y = rs_site_surface(site) - site->storey;
    rs_canvas_group(canvas, "floor", RS_LAYER_WORLD, topology->space.scenery.area);
    if (site->form == RS_SITE_ROUND || site->plan.placing == RS_PLACING_GRAPH) {
        rs_vertex rim[2] = {0};
        for (int corner = 0; corner <= RING_CORNERS; corner++) {
            float angle = 2 * (float)M_PI * (float)corner / RING_CORNERS;
            float radius = extent.x + site->pitch / 4;
            rim[corner % 2] = (rs_vertex){{radius * sinf(angle), y, radius * cosf(angle)}, color};
            if (corner > 0)
                rs_canvas_triangle(canvas, (rs_vertex){{0, y, 0}, canvas->palette->surface}, rim[0], rim[1]);
        }
    } else if (site->plan.placing == RS_PLACING_GRID) {
        draw_plate(canvas, (rs_point){-extent.x, y, -extent.z}, (rs_point){extent.x, y, extent.z}, color);
    }
    for (size_t index = 0; index < site->plan.nodes.count; index++) {
        const rs_node_block *node = &site->plan.nodes.items[index];
        float margin = site->pitch / 8;
        rs_point low = {(float)node->corner[0] * site->pitch - extent.x - margin, y,
                        (float)node->corner[1] * site->pitch - extent.z - margin};
        draw_plate(canvas, low,
                   (rs_point){low.x + (float)node->sizes[0] * site->pitch + 2 * margin, y,
                              low.z + (float)node->sizes[1] * site->pitch + 2 * margin},
                   color);
    }
}

static void draw_playhead(const rs_topology *topology, rs_canvas *canvas)
{
    rs_point extent = rs_site_extent(&topology->site);
    float y = rs_topology_level(topology, topology->playhead);
    rs_canvas_group(canvas, "playhead", RS_LAYER_MARKS, topology->space.scenery.area);
    draw_frame(canvas, extent, y, 1.5F, rs_color_faded(canvas->palette->outline, 0.8F));
}

void rs_topology_draw_columns(rs_topology *topology, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    const rs_site *site = &topology->site;
    uint32_t most = (uint32_t)(SOLIDS_SHARE * (float)rs_shot_triangles(shot)) / TRIANGLES_A_SOLID;
    uint32_t for_deck = topology->stacked ? most / 2 : most;
    rs_patch deck = rs_topology_patch(topology, UINT32_MAX);
    uint32_t seated = rs_site_is_layered(site) ? rs_patch_seats(deck) : topology->loads.positions.count;
    bool skinned = site->form != RS_SITE_ROUND && (seated > for_deck || topology->seat_points < SMALLEST_SEAT);
    if (skinned)
        rs_topology_draw_skin(topology, shot, RS_UPWARD);
    else
        draw_floor(topology, canvas);
    rs_canvas_group(canvas, "columns", RS_LAYER_WORLD, topology->space.scenery.area);
    if (!topology->stacked && (skinned || thinnest_width(topology) > column_width(site)))
        draw_raised(topology, canvas, most / 2);
    if (!skinned)
        draw_patch(topology, canvas, deck);
    else if (topology->seat_points >= SMALLEST_SEAT)
        draw_patch(topology, canvas, rs_topology_patch(topology, for_deck - (uint32_t)topology->bodies.count));
    if (topology->stacked)
        draw_stack(topology, canvas, most - RS_MIN(most, topology->bodies.count));
    if (topology->stacked && topology->loads.at_playhead)
        draw_playhead(topology, canvas);
    if (!rs_site_is_layered(site))
        return;
    rs_topology_draw_skin(topology, shot, RS_ALONG_X);
    rs_topology_draw_skin(topology, shot, RS_ALONG_Z);
    draw_other_layers(topology, canvas, most / 8);
}
