#include "scenes/topology/site.h"

#include <string.h>

#include "reduce/topology/process_grid.h"

/* Seats. Beyond these a ring or a line would be too thin to see. */
enum { LONGEST_RING = 256, LONGEST_LINE = 32 };

/* In the world. */
static const float LONGEST_SIDE = 2;
static const float WIDEST_PITCH = 0.4F;
static const float TALLEST_BODY = 1.3F;
static const float THICKEST_TILE = 0.04F;
static const float TILE_A_PITCH = 0.3F;

/* A dimension of one cell has no direction. The sliced one runs upward, and the longer of the others across. */
static void orient(rs_site *site)
{
    const rs_grid_shape *shape = &site->plan.shape;
    uint32_t long_ones[RS_GRID_DIMENSIONS] = {0, RS_NONE, RS_NONE};
    uint32_t count = 0;
    uint32_t upward = 0;
    for (uint32_t dimension = 0; dimension < RS_MIN(shape->dimensions, RS_GRID_DIMENSIONS); dimension++) {
        if (shape->sizes[dimension] > 1)
            long_ones[count++] = dimension;
        upward = shape->sizes[dimension] <= shape->sizes[upward] ? dimension : upward;
    }
    if (count < RS_GRID_DIMENSIONS)
        upward = RS_NONE;
    else if (site->sliced >= RS_SLICE_X && site->sliced <= RS_SLICE_Z)
        upward = site->sliced - RS_SLICE_X;
    uint32_t first = long_ones[upward == 0];
    uint32_t second = long_ones[upward <= 1 ? 2 : 1];
    bool turned =
        site->plan.placing == RS_PLACING_GRID && second != RS_NONE && shape->sizes[second] > shape->sizes[first];
    if (site->plan.placing != RS_PLACING_GRID) {
        first = 0;
        second = 1;
    }
    site->dimensions[RS_ALONG_X] = turned ? second : first;
    site->dimensions[RS_UPWARD] = upward;
    site->dimensions[RS_ALONG_Z] = turned ? first : second;
    for (rs_dimension dimension = 0; dimension < RS_DIMENSIONS; dimension++)
        site->sizes[dimension] = site->dimensions[dimension] == RS_NONE ? 1 : shape->sizes[site->dimensions[dimension]];
}

static void bend_line(rs_site *site)
{
    uint32_t length = site->sizes[RS_ALONG_X];
    if (site->dimensions[RS_ALONG_Z] != RS_NONE)
        return;
    if (site->plan.shape.periodic & 1U << site->dimensions[RS_ALONG_X] && length > 2 && length <= LONGEST_RING) {
        site->form = RS_SITE_ROUND;
    } else if (length > LONGEST_LINE) {
        site->form = RS_SITE_FOLDED;
        site->sizes[RS_ALONG_X] = (uint32_t)exp2(ceil(log2(length) / 2));
        site->sizes[RS_ALONG_Z] = (length - 1) / site->sizes[RS_ALONG_X] + 1;
    }
}

static rs_seat seat_of_cell(const rs_site *site, uint32_t cell)
{
    rs_grid_point point = rs_grid_point_of(&site->plan.shape, cell);
    rs_seat seat;
    for (rs_dimension dimension = 0; dimension < RS_DIMENSIONS; dimension++)
        seat.at[dimension] = site->dimensions[dimension] == RS_NONE ? 0 : point.at[site->dimensions[dimension]];
    if (site->form != RS_SITE_FOLDED)
        return seat;
    uint32_t width = site->sizes[RS_ALONG_X];
    uint32_t row = cell / width;
    return (rs_seat){{row % 2 ? width - 1 - cell % width : cell % width, 0, row}};
}

static size_t seat_number(const rs_site *site, rs_seat seat)
{
    return ((size_t)seat.at[RS_UPWARD] * site->sizes[RS_ALONG_Z] + seat.at[RS_ALONG_Z]) * site->sizes[RS_ALONG_X] +
           seat.at[RS_ALONG_X];
}

static void seat_ranks(rs_site *site)
{
    size_t count = (size_t)site->sizes[RS_ALONG_X] * site->sizes[RS_UPWARD] * site->sizes[RS_ALONG_Z];
    site->occupants = memset(RS_NEW(uint32_t, count), UINT8_MAX, count * sizeof(uint32_t));
    site->seats = RS_NEW(rs_seat, site->plan.rank_count);
    for (uint32_t rank = 0; rank < site->plan.rank_count; rank++) {
        if (site->plan.cells[rank] == RS_NONE)
            continue;
        site->seats[rank] = seat_of_cell(site, site->plan.cells[rank]);
        site->occupants[seat_number(site, site->seats[rank])] = rank;
    }
}

void rs_site_lay_out(rs_site *site, const rs_answer *answer, rs_slice_axis sliced)
{
    if (site->seats && site->serial == answer->serial && site->sliced == sliced)
        return;
    rs_site_release(site);
    *site = (rs_site){rs_floor_plan_copy(&answer->plan), answer->serial, answer->query.placing, sliced};
    orient(site);
    bend_line(site);
    seat_ranks(site);
    float longest = (float)RS_MAX(site->sizes[RS_ALONG_X], site->sizes[RS_ALONG_Z]);
    site->pitch = fminf(LONGEST_SIDE / (site->form == RS_SITE_ROUND ? longest / (float)M_PI : longest), WIDEST_PITCH);
    site->storey = rs_site_is_layered(site) ? fminf(site->pitch, TALLEST_BODY / (float)site->sizes[RS_UPWARD])
                                            : fminf(TILE_A_PITCH * site->pitch, THICKEST_TILE);
}

void rs_site_release(rs_site *site)
{
    rs_floor_plan_release(&site->plan);
    free(site->seats);
    free(site->occupants);
    *site = (rs_site){0};
}

void rs_site_cut(rs_site *site, rs_slice slice, uint32_t slow)
{
    int64_t layers = site->sizes[RS_UPWARD];
    const rs_seat *seat = rs_site_seat(site, slow);
    int64_t from = slice.fixed ? 0 : seat ? seat->at[RS_UPWARD] : layers / 2;
    site->layer =
        (uint32_t)(slice.axis == RS_SLICE_NONE ? layers - 1 : ((from + slice.layer) % layers + layers) % layers);
}

const rs_seat *rs_site_seat(const rs_site *site, uint32_t rank)
{
    return rank < site->plan.rank_count && site->plan.cells[rank] != RS_NONE ? &site->seats[rank] : NULL;
}

uint32_t rs_site_occupant(const rs_site *site, rs_seat seat)
{
    return site->occupants[seat_number(site, seat)];
}

/* A ring of few ranks is wide enough to show its hole. */
static float ring_radius(const rs_site *site)
{
    return site->pitch * fmaxf((float)site->sizes[RS_ALONG_X] / (2 * (float)M_PI), 1);
}

rs_point rs_site_extent(const rs_site *site)
{
    float height = site->storey * (float)site->sizes[RS_UPWARD];
    if (site->form == RS_SITE_ROUND)
        return (rs_point){ring_radius(site) + site->pitch / 2, height, ring_radius(site) + site->pitch / 2};
    return (rs_point){site->pitch * (float)site->sizes[RS_ALONG_X] / 2, height,
                      site->pitch * (float)site->sizes[RS_ALONG_Z] / 2};
}

rs_point rs_site_point(const rs_site *site, rs_seat seat)
{
    if (site->form == RS_SITE_ROUND) {
        float angle = 2 * (float)M_PI * (float)seat.at[RS_ALONG_X] / (float)site->sizes[RS_ALONG_X];
        return (rs_point){ring_radius(site) * sinf(angle), 0, -ring_radius(site) * cosf(angle)};
    }
    return (rs_point){site->pitch * ((float)seat.at[RS_ALONG_X] + (1 - (float)site->sizes[RS_ALONG_X]) / 2),
                      site->storey * (float)seat.at[RS_UPWARD],
                      site->pitch * ((float)seat.at[RS_ALONG_Z] + (1 - (float)site->sizes[RS_ALONG_Z]) / 2)};
}

rs_seat rs_site_seat_at(const rs_site *site, rs_point point)
{
    rs_point extent = rs_site_extent(site);
    const float places[RS_DIMENSIONS] = {(point.x + extent.x) / site->pitch, point.y / site->storey,
                                         (point.z + extent.z) / site->pitch};
    rs_seat seat;
    for (rs_dimension dimension = 0; dimension < RS_DIMENSIONS; dimension++)
        seat.at[dimension] = (uint32_t)fminf(fmaxf(places[dimension], 0), (float)site->sizes[dimension] - 1);
    seat.at[RS_UPWARD] = RS_MIN(seat.at[RS_UPWARD], site->layer);
    return seat;
}

float rs_site_surface(const rs_site *site)
{
    return site->storey * (float)(site->layer + 1);
}

const char *rs_site_dimension_name(const rs_site *site, rs_dimension dimension)
{
    return site->dimensions[dimension] == 0 ? "x" : site->dimensions[dimension] == 1 ? "y" : "z";
}

rs_label rs_site_coordinates(const rs_site *site, uint32_t rank)
{
    rs_label label = {""};
    if (site->plan.placing != RS_PLACING_GRID || !rs_site_seat(site, rank))
        return label;
    rs_grid_point point = rs_grid_point_of(&site->plan.shape, site->plan.cells[rank]);
    if (site->plan.shape.dimensions == 1)
        snprintf(label.text, sizeof label.text, "(%u)", point.at[0]);
    else if (site->plan.shape.dimensions == 2)
        snprintf(label.text, sizeof label.text, "(%u, %u)", point.at[0], point.at[1]);
    else
        snprintf(label.text, sizeof label.text, "(%u, %u, %u)", point.at[0], point.at[1], point.at[2]);
    return label;
}
