/* The faces of the lattice as pictures: a texel or a small tile for each seat, at the cost of two triangles. */
#include "base/map.h"
#include "scenes/ticks.h"
#include "scenes/topology/topology.h"

/* Texels. A face of few seats has tiles with seams, and one of very many skips some. */
enum { TILED_SIDE = 512, SMALLEST_TILE = 4, LARGEST_TILE = 16, LONGEST_SIDE = 4096 };

static const float SEAM_SHADE = 0.6F;
static const float LIGHTS[RS_DIMENSIONS] = {0.56F, 0.98F, 0.74F};

typedef struct face {
    rs_seat first;
    rs_dimension across;
    rs_dimension down;
    uint32_t columns;
    uint32_t rows;
} face;

/* The sides reach up to the deck's floor. */
static face face_of(const rs_topology *topology, rs_dimension facing)
{
    const rs_site *site = &topology->site;
    if (facing == RS_UPWARD)
        return (face){{{0, site->layer, 0}}, RS_ALONG_X, RS_ALONG_Z, site->sizes[RS_ALONG_X], site->sizes[RS_ALONG_Z]};
    rs_dimension across = facing == RS_ALONG_X ? RS_ALONG_Z : RS_ALONG_X;
    face side = {.across = across, RS_UPWARD, site->sizes[across], site->layer};
    side.first.at[facing] =
        rs_vector_of(topology->space.orbit.eye.position).raw[facing] > 0 ? site->sizes[facing] - 1 : 0;
    return side;
}

static rs_color seat_color(const rs_topology *topology, const rs_palette *palette, rs_seat seat)
{
    uint32_t rank = rs_site_occupant(&topology->site, seat);
    const rs_load *load = rs_loads_of(&topology->loads, rank);
    return load ? load->color : rank == RS_NONE ? palette->surface : palette->muted;
}

static void paint(const rs_topology *topology, const rs_palette *palette, const face *part, rs_image image,
                  rs_color *pixels)
{
    uint32_t tile = RS_MAX(image.width / part->columns, 1);
    for (uint32_t top = 0; top < image.height; top += tile) {
        rs_seat seat = part->first;
        seat.at[part->down] = (uint32_t)((uint64_t)top * part->rows / image.height);
        for (uint32_t left = 0; left < image.width; left += tile) {
            seat.at[part->across] = (uint32_t)((uint64_t)left * part->columns / image.width);
            rs_color color = seat_color(topology, palette, seat);
            rs_color seam = tile > 1 ? rs_color_mix(color, palette->surface, SEAM_SHADE) : color;
            for (uint32_t y = 0; y < tile; y++)
                for (uint32_t x = 0; x < tile; x++)
                    pixels[(size_t)(top + y) * image.width + left + x] = x == 0 || y == 0 ? seam : color;
        }
    }
}

static rs_image image_of(rs_topology *topology, const rs_palette *palette, const face *part, rs_dimension facing)
{
    const rs_site *site = &topology->site;
    uint32_t tile = RS_MIN(TILED_SIDE / RS_MAX(part->columns, part->rows), LARGEST_TILE);
    tile = tile < SMALLEST_TILE ? 1 : tile;
    const uint64_t traits[] = {site->serial, site->sliced, site->layer, facing, part->first.at[facing]};
    rs_image image = {topology->loads.stamp, RS_MIN(part->columns * tile, LONGEST_SIDE),
                      RS_MIN(part->rows * tile, LONGEST_SIDE)};
    for (size_t index = 0; index < RS_COUNT(traits); index++)
        image.stamp = rs_hash_mix(image.stamp, traits[index]);
    rs_skin *skin = &topology->skins[facing];
    if (!skin->pixels.items || skin->stamp != image.stamp) {
        RS_ARRAY_RESERVE(skin->pixels, (size_t)image.width * image.height);
        paint(topology, palette, part, image, skin->pixels.items);
        skin->stamp = image.stamp;
    }
    image.pixels = skin->pixels.items;
    return image;
}

/* Where single seats are too small to see, a line every so many of them gives the deck of a grid its scale. */
static void rule_deck(const rs_topology *topology, rs_canvas *canvas)
{
    enum { SPACING_POINTS = 24, MOST_LINES = 64 };
    static const float LIFT = 0.002F;
    const rs_site *site = &topology->site;
    vec3s extent = rs_vector_of(rs_site_extent(site));
    for (rs_dimension dimension = RS_ALONG_X; dimension <= RS_ALONG_Z; dimension += RS_ALONG_Z) {
        uint32_t size = site->sizes[dimension];
        uint32_t step = rs_rank_step(fmax(SPACING_POINTS / topology->seat_points, (double)size / MOST_LINES), size);
        for (uint32_t at = step; at < size; at += step) {
            vec3s ends[2] = {glms_vec3_negate(extent), extent};
            ends[0].y = ends[1].y = rs_site_surface(site) - site->storey + LIFT;
            ends[0].raw[dimension] = ends[1].raw[dimension] = (float)at * site->pitch - extent.raw[dimension];
            rs_canvas_line(canvas, rs_point_of(ends[0]), rs_point_of(ends[1]), canvas->scale,
                           rs_color_faded(canvas->palette->background, 0.3F));
        }
    }
}

void rs_topology_draw_skin(rs_topology *topology, const rs_shot *shot, rs_dimension facing)
{
    static const float MOST_HAZE = 0.22F;
    const rs_site *site = &topology->site;
    face part = face_of(topology, facing);
    if (part.rows == 0)
        return;
    rs_point extent = rs_site_extent(site);
    vec3s low = {{-extent.x, 0, -extent.z}};
    vec3s high = {{extent.x, rs_site_surface(site) - site->storey, extent.z}};
    rs_skin_vertex corners[4];
    for (int corner = 0; corner < 4; corner++) {
        bool right = corner == 1 || corner == 2;
        bool bottom = corner >= 2;
        vec3s at;
        at.raw[facing] = (part.first.at[facing] > 0 ? high : low).raw[facing];
        at.raw[part.across] = (right ? high : low).raw[part.across];
        at.raw[part.down] = (bottom ? high : low).raw[part.down];
        float haze = MOST_HAZE * glm_smoothstep(-1, 1.5F, glms_vec3_dot(at, topology->space.orbit.aspect));
        corners[corner] = (rs_skin_vertex){rs_point_of(at), right, bottom, LIGHTS[facing], haze};
    }
    rs_canvas_group(shot->canvas, facing == RS_UPWARD ? "deck" : "layers", RS_LAYER_WORLD,
                    topology->space.scenery.area);
    rs_image image = image_of(topology, shot->canvas->palette, &part, facing);
    rs_canvas_skin(shot->canvas, image, corners);
    if (facing == RS_UPWARD && image.width <= part.columns && site->plan.placing == RS_PLACING_GRID)
        rule_deck(topology, shot->canvas);
}
