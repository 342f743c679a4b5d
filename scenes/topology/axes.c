/* The labels that say where one is: coordinates along a grid's edges, the names of nodes, and the numbers of ranks. */
#include "scenes/ticks.h"
#include "scenes/topology/topology.h"

enum { NUMBERED_SEATS = 144, RING_NUMBERS = 16, MOST_NODE_NAMES = 96 };

/* In points. */
enum { TICK_SPACING = 40, LAYER_SPACING = 22, SMALLEST_NUMBERED_SEAT = 56, SMALLEST_NAMED_NODE = 50, LABEL_GAP = 4 };

static void add_coordinates(rs_axes *axes, rs_dimension dimension, const rs_topology *topology, const rs_shot *shot)
{
    const rs_site *site = &topology->site;
    rs_axis *axis = &axes->of[dimension];
    uint32_t size = site->sizes[dimension];
    bool folded = site->form == RS_SITE_FOLDED;
    if (folded ? dimension == RS_ALONG_X : site->dimensions[dimension] == RS_NONE)
        return;
    axis->title = folded ? "Row's first x" : rs_site_dimension_name(site, dimension);
    uint32_t step =
        rs_rank_step((double)size / rs_axis_room(&topology->space, shot->canvas, dimension, TICK_SPACING), size);
    for (uint32_t at = 0; at < size; at += step)
        rs_axis_add(axis, ((float)at + 0.5F) / (float)size,
                    rs_label_exact(folded ? (double)at * site->sizes[RS_ALONG_X] : at).text, false);
}

/* The scale of the columns or of the stack begins at the deck's surface. */
static void add_heights(rs_axes *axes, const rs_topology *topology, const rs_shot *shot, char *title, size_t size)
{
    const rs_space *space = &topology->space;
    rs_axis *axis = &axes->of[RS_UPWARD];
    rs_name_clean(title, size, topology->stacked ? "Time" : topology->loads.heights.title);
    axis->title = title;
    if (topology->stacked)
        rs_axis_add_times(axes, RS_UPWARD, space, shot->canvas, topology->window);
    else
        rs_axis_add_values(axes, RS_UPWARD, space, shot->canvas, &topology->loads.heights);
    for (rs_tick *tick = axis->ticks; tick < axis->ticks + axis->count; tick++)
        tick->at = (rs_site_surface(&topology->site) + tick->at * topology->rise) / (2 * space->scenery.half.y);
}

static void set_label(rs_topology *topology, rs_canvas *canvas, rs_text text, vec2s direction, float gap)
{
    if (rs_space_sees(&topology->space, text.anchor, &(rs_point){0}))
        rs_labels_set(&topology->space.labels, canvas, &topology->space.orbit, text, direction, gap);
}

/* Under the scale of heights, on the upright edge that is farthest to the left. */
static void number_layers(rs_topology *topology, rs_canvas *canvas)
{
    const rs_site *site = &topology->site;
    const rs_orbit *orbit = &topology->space.orbit;
    rs_point extent = rs_site_extent(site);
    rs_point at = {copysignf(extent.x, orbit->aspect.z), 0, copysignf(extent.z, -orbit->aspect.x)};
    uint32_t step = rs_rank_step(LAYER_SPACING * site->pitch / site->storey / topology->seat_points, site->layer + 1);
    rs_canvas_group(canvas, "layer numbers", RS_LAYER_MARKS, topology->space.scenery.area);
    for (uint32_t layer = 0; layer <= site->layer; layer += step) {
        at.y = ((float)layer + 0.5F) * site->storey;
        const char *text = rs_arena_format(&canvas->texts, "%s = %u", rs_site_dimension_name(site, RS_UPWARD), layer);
        set_label(topology, canvas, rs_tick_text(canvas, text, at), (vec2s){{-1, 0}}, 2 * LABEL_GAP);
    }
}

/* In the aisle on the side of its block that is turned to the eye. */
static void name_nodes(rs_topology *topology, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    const rs_site *site = &topology->site;
    const rs_source *source = shot->trace->source;
    size_t last = topology->space.labels.count + MOST_NODE_NAMES;
    rs_canvas_group(canvas, "nodes", RS_LAYER_MARKS, topology->space.scenery.area);
    for (size_t index = 0; index < site->plan.nodes.count && topology->space.labels.count < last; index++) {
        const rs_node_block *node = &site->plan.nodes.items[index];
        float points = (float)(node->sizes[0] + 1) * topology->seat_points;
        rs_point at = rs_site_point(site, (rs_seat){{node->corner[0], 0, node->corner[1]}});
        at.x += site->pitch * (float)(node->sizes[0] - 1) / 2;
        at.z += site->pitch * (topology->space.orbit.aspect.z < 0 ? (float)node->sizes[1] : -1);
        if (points < SMALLEST_NAMED_NODE || !rs_space_sees(&topology->space, at, &(rs_point){0}))
            continue;
        rs_text text = rs_tick_text(canvas, "", at);
        text.text =
            rs_canvas_fit(canvas, rs_source_location(source, rs_source_rank(source, node->rank).first_location).node,
                          text.style, points * canvas->scale);
        text.color = canvas->palette->text;
        set_label(topology, canvas, text, (vec2s){0}, 0);
    }
}

static void number_ring(rs_topology *topology, rs_canvas *canvas)
{
    const rs_site *site = &topology->site;
    const rs_orbit *orbit = &topology->space.orbit;
    uint32_t size = site->sizes[RS_ALONG_X];
    rs_point middle = rs_orbit_project(orbit, (rs_point){0});
    for (uint32_t at = 0; at < size; at += rs_rank_step((double)size / RING_NUMBERS, size)) {
        vec3s seat = rs_vector_of(rs_site_point(site, (rs_seat){{at}}));
        rs_point rim = rs_point_of(glms_vec3_scale_as(seat, glms_vec3_norm(seat) + site->pitch));
        rs_point pixel = rs_orbit_project(orbit, rim);
        uint32_t rank = rs_site_occupant(site, (rs_seat){{at}});
        if (rank != RS_NONE)
            set_label(topology, canvas, rs_tick_text(canvas, rs_arena_format(&canvas->texts, "%u", rank), rim),
                      glms_vec2_normalize((vec2s){{pixel.x - middle.x, pixel.y - middle.y}}), LABEL_GAP);
    }
}

static void number_ranks(rs_topology *topology, rs_canvas *canvas)
{
    const rs_site *site = &topology->site;
    rs_patch patch = rs_topology_patch(topology, NUMBERED_SEATS);
    vec3s ahead = topology->space.orbit.aspect;
    vec3s aside = glms_vec3_scale_as((vec3s){{-ahead.x, 0, -ahead.z}}, topology->has_lamps ? site->pitch / 4 : 0);
    for (uint32_t number = 0; number < rs_patch_seats(patch); number++) {
        uint32_t rank = rs_site_occupant(site, rs_patch_seat(patch, number));
        rs_point at;
        if (!rs_topology_top(topology, rank, &at) || rs_loads_of(&topology->loads, rank)->height >= RS_NAMED_HEIGHT)
            continue;
        at = rs_point_of(glms_vec3_add(rs_vector_of(at), aside));
        if (!rs_topology_sees(topology, rank, at))
            continue;
        rs_text text = rs_tick_text(canvas, rs_arena_format(&canvas->texts, "%u", rank), at);
        text.color = rs_color_ink(rs_loads_of(&topology->loads, rank)->color);
        set_label(topology, canvas, text, (vec2s){0}, 0);
    }
}

void rs_topology_draw_axes(rs_topology *topology, const rs_shot *shot)
{
    const rs_site *site = &topology->site;
    rs_axes axes = {0};
    char title[RS_METRIC_TEXT_SIZE];
    if (site->plan.placing == RS_PLACING_GRID && site->form != RS_SITE_ROUND) {
        add_coordinates(&axes, RS_ALONG_X, topology, shot);
        add_coordinates(&axes, RS_ALONG_Z, topology, shot);
    }
    add_heights(&axes, topology, shot, title, sizeof title);
    rs_axes_draw(&axes, &topology->space, shot->canvas);
    if (rs_site_is_layered(site))
        number_layers(topology, shot->canvas);
    name_nodes(topology, shot);
    rs_canvas_group(shot->canvas, "numbers", RS_LAYER_MARKS, topology->space.scenery.area);
    if (topology->seat_points >= SMALLEST_NUMBERED_SEAT)
        number_ranks(topology, shot->canvas);
    else if (site->form == RS_SITE_ROUND)
        number_ring(topology, shot->canvas);
}
