/* The timeline's collectives: each is one rod through its members, at the moment when the last of them enters. */
#include <math.h>

#include "scenes/boxes.h"
#include "scenes/sifting.h"
#include "scenes/timeline/timeline.h"

/* In points. */
static const float ROOM_A_ROD = 28;
static const float THIN_WIDTH = 1;
static const float THICK_WIDTH = 2.2F;
static const float KNOT_WIDTH = 5.5F;
static const float RIM_WIDTH = 1;
static const float LOWEST_KNOTTED_PITCH = 9;

static uint32_t first_of_sector(rs_positions asked, uint32_t sector)
{
    return asked.first +
           (uint32_t)(((uint64_t)sector * asked.count + RS_COLLECTIVE_SECTORS - 1) / RS_COLLECTIVE_SECTORS);
}

/* The rows of a sector, cut to a little beyond the plot. */
static rs_box rows_of(const rs_layout *layout, const rs_rod *rod, uint32_t sector)
{
    float top = rs_layout_row(layout, first_of_sector(rod->asked, sector)).top;
    float bottom = rs_layout_row(layout, first_of_sector(rod->asked, sector + 1) - 1).bottom;
    rs_box reach = rs_box_inset(layout->plot, 0, -KNOT_WIDTH * layout->scale);
    return (rs_box){rod->box.left, RS_CLAMP(top, reach.top, reach.bottom), rod->box.right,
                    RS_CLAMP(bottom, reach.top, reach.bottom)};
}

static bool has_knots(const rs_layout *layout, const rs_rod *rod)
{
    return rod->asked.count <= RS_COLLECTIVE_SECTORS && layout->pitch >= LOWEST_KNOTTED_PITCH * layout->scale;
}

/* A thin line joins a knot on each member. Where rows are too thin for that, the line is thick along the members. */
static void draw_rod(const rs_layout *layout, rs_canvas *canvas, const rs_rod *rod, float rim, rs_color color)
{
    bool knotted = has_knots(layout, rod);
    rs_box line = rs_box_inset(rod->box, -rs_canvas_pixels(canvas, THIN_WIDTH) / 2 - rim, 0);
    line.left = roundf(line.left);
    line.right = roundf(line.right);
    float x = rs_box_middle(line).x;
    rs_canvas_box(canvas, line, color);
    for (uint32_t sector = 0; sector < RS_COLLECTIVE_SECTORS; sector++) {
        if (!(rod->collective.sectors >> sector & 1))
            continue;
        rs_box rows = rows_of(layout, rod, sector);
        rs_point knot = {x, rs_box_middle(rows).y};
        if (knotted) {
            rs_canvas_line(canvas, knot, knot, KNOT_WIDTH * canvas->scale + 2 * rim, color);
            continue;
        }
        while (sector + 1 < RS_COLLECTIVE_SECTORS && rod->collective.sectors >> (sector + 1) & 1)
            sector++;
        float half = rs_canvas_pixels(canvas, THICK_WIDTH) / 2 + rim;
        rs_canvas_box(canvas, (rs_box){x - half, rows.top, x + half, rows_of(layout, rod, sector).bottom}, color);
    }
}

static rs_rod rod_of(const rs_layout *layout, const rs_query *query, const rs_collective *collective)
{
    float x = (float)rs_layout_x(layout, collective->last_entered);
    rs_rod rod = {*collective, {query->first, query->count}, {.left = x, .right = x}};
    rs_box first = rows_of(layout, &rod, (uint32_t)__builtin_ctzll(collective->sectors));
    rs_box last = rows_of(layout, &rod, rs_bit_width(collective->sectors) - 1);
    bool knotted = has_knots(layout, &rod);
    rod.box.top = knotted ? rs_box_middle(first).y : first.top;
    rod.box.bottom = knotted ? rs_box_middle(last).y : last.bottom;
    return rod;
}

void rs_timeline_draw_collectives(rs_timeline *timeline, const rs_shot *shot)
{
    const rs_layout *layout = &timeline->layout;
    rs_canvas *canvas = shot->canvas;
    rs_positions rows = rs_layout_unbroken(layout);
    rs_query query = {.kind = RS_QUERY_COLLECTIVES,
                      .window = layout->window,
                      .ranks = shot->trace->ranks,
                      .first = rows.first,
                      .count = rows.count,
                      .limit = 1 + (uint32_t)(rs_box_width(layout->plot) / (ROOM_A_ROD * layout->scale))};
    const rs_answer *answer = rs_shot_ask(shot, "timeline collectives", 0, &query);
    timeline->rods.count = 0;
    timeline->lacks_rods = answer && answer->truncated;
    rs_canvas_group(canvas, "collective rims", RS_LAYER_SCREEN, layout->plot);
    for (size_t index = 0; answer && index < answer->collectives.count; index++) {
        const rs_collective *collective = &answer->collectives.items[index];
        if (collective->last_entered < layout->window.from || collective->last_entered > layout->window.to)
            continue;
        rs_rod rod = rod_of(layout, &answer->query, collective);
        RS_ARRAY_PUSH(timeline->rods, rod);
        rs_timeline_add_edge(timeline, collective->last_entered, rod.box);
        draw_rod(layout, canvas, &rod, rs_canvas_pixels(canvas, RIM_WIDTH), rs_timeline_rim_color(canvas));
    }
    rs_canvas_group(canvas, "collectives", RS_LAYER_SCREEN, layout->plot);
    for (size_t index = 0; index < timeline->rods.count; index++)
        draw_rod(layout, canvas, &timeline->rods.items[index], 0, canvas->palette->message);
}

bool rs_timeline_mark_collective(const rs_timeline *timeline, rs_canvas *canvas, const rs_collective *collective,
                                 rs_box *rows)
{
    for (size_t index = 0; index < timeline->rods.count; index++) {
        const rs_rod *rod = &timeline->rods.items[index];
        if (rod->collective.last_entered != collective->last_entered ||
            rod->collective.first_location != collective->first_location)
            continue;
        const rs_layout *layout = &timeline->layout;
        draw_rod(layout, canvas, rod, rs_canvas_pixels(canvas, RIM_WIDTH), canvas->palette->outline);
        *rows = rows_of(layout, rod, (uint32_t)__builtin_ctzll(rod->collective.sectors));
        rows->bottom = rows_of(layout, rod, rs_bit_width(rod->collective.sectors) - 1).bottom;
        return true;
    }
    return false;
}
