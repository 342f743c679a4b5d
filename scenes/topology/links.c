/* The ways between ranks: straight to a neighbour, out over the edge where a grid wraps round, and else an arch. */
#include "scenes/topology/topology.h"

enum { ARCH_PIECES = 8, MOST_ARCHES = 400, LINKS_PART = 12 };

static const float SHORTEST_LINK = 18;       /* points: below this, links are only speckles */
static const float CLEAR_OF_MIDDLES = 0.25F; /* of the way to a neighbour, so that pulses keep off lamps and numbers */
static const float ARCH_A_LENGTH = 0.22F;
static const float FARTHEST_NEIGHBOUR = 1.5F; /* pitches */

typedef struct way {
    vec3s ends[2];
    vec3s wrap; /* from the second end to where it would be beyond the edge; zero unless the way wraps */
    float arch;
} way;

static way way_of(const rs_topology *topology, const uint32_t ranks[2])
{
    const rs_site *site = &topology->site;
    way found = {0};
    for (int end = 0; end < 2; end++) {
        found.ends[end] = rs_vector_of(rs_site_point(site, site->seats[ranks[end]]));
        found.ends[end].y += site->storey;
    }
    for (rs_dimension dimension = 0; dimension < RS_DIMENSIONS && site->form == RS_SITE_PLAIN; dimension++) {
        int64_t size = site->sizes[dimension];
        int64_t apart = (int64_t)site->seats[ranks[1]].at[dimension] - site->seats[ranks[0]].at[dimension];
        if (size > 2 && llabs(apart) == size - 1 && site->plan.shape.periodic & 1U << site->dimensions[dimension])
            found.wrap.raw[dimension] =
                (float)(apart < 0 ? size : -size) * (dimension == RS_UPWARD ? site->storey : site->pitch);
    }
    float length = glms_vec3_distance(found.ends[0], glms_vec3_add(found.ends[1], found.wrap));
    found.arch = length > FARTHEST_NEIGHBOUR * site->pitch ? ARCH_A_LENGTH * length : 0;
    return found;
}

/* The first half of a way that wraps leaves one edge, and the second comes in at the other. */
static rs_point along(const way *taken, float share, bool second_half)
{
    vec3s at = glms_vec3_lerp(taken->ends[0], glms_vec3_add(taken->ends[1], taken->wrap), share);
    at.y += taken->arch * 4 * share * (1 - share);
    return rs_point_of(second_half ? glms_vec3_sub(at, taken->wrap) : at);
}

void rs_topology_link_piece(const rs_topology *topology, const uint32_t ranks[2], float from, float to, rs_line *line)
{
    way taken = way_of(topology, ranks);
    float margin = taken.arch > 0 ? 0 : CLEAR_OF_MIDDLES;
    line->from = along(&taken, glm_lerp(margin, 1 - margin, from), to > 0.5F);
    line->to = along(&taken, glm_lerp(margin, 1 - margin, to), to > 0.5F);
}

bool rs_topology_shows_link(const rs_topology *topology, const uint32_t ranks[2])
{
    bool on_deck = false;
    for (int end = 0; end < 2; end++) {
        const rs_seat *seat = rs_site_seat(&topology->site, ranks[end]);
        if (!seat || !rs_loads_of(&topology->loads, ranks[end]) || (end == 1 && ranks[0] == ranks[1]))
            return false;
        on_deck |= seat->at[RS_UPWARD] == topology->site.layer;
    }
    return on_deck;
}

static bool lies_in_deck(const rs_topology *topology, const rs_plan_link *link)
{
    const rs_seat *seats = topology->site.seats;
    return rs_topology_shows_link(topology, link->ranks) &&
           seats[link->ranks[0]].at[RS_UPWARD] == seats[link->ranks[1]].at[RS_UPWARD];
}

void rs_topology_draw_links(const rs_topology *topology, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    const rs_floor_plan *plan = &topology->site.plan;
    uint32_t lines_left = rs_shot_triangles(shot) / LINKS_PART;
    bool with_neighbours = topology->seat_points >= SHORTEST_LINK && plan->all_links == plan->links.count &&
                           plan->links.count <= lines_left;
    uint32_t arches_left = MOST_ARCHES;
    float crowding = fminf((float)plan->links.count / MOST_ARCHES, 1);
    rs_canvas_group(canvas, "links", RS_LAYER_WORLD, topology->space.scenery.area);
    for (size_t index = 0; index < plan->links.count && lines_left >= ARCH_PIECES; index++) {
        const rs_plan_link *link = &plan->links.items[index];
        if (!lies_in_deck(topology, link))
            continue;
        way taken = way_of(topology, link->ranks);
        float points = taken.arch / ARCH_A_LENGTH / topology->site.pitch * topology->seat_points;
        if (taken.arch > 0 ? arches_left == 0 || points < SHORTEST_LINK : !with_neighbours)
            continue;
        uint32_t pieces = taken.arch > 0 ? ARCH_PIECES : glms_vec3_norm2(taken.wrap) > 0 ? 2 : 1;
        float weight = sqrtf(link->messages / plan->links.items[0].messages);
        rs_color color =
            rs_color_faded(canvas->palette->faint_text, (0.6F - 0.35F * crowding) * (0.3F + 0.7F * weight));
        /* Between neighbours it runs below their tops, and shows in the gap. */
        for (int end = 0; end < 2 && taken.arch == 0; end++)
            taken.ends[end].y -= topology->site.storey / 2;
        for (uint32_t piece = 0; piece < pieces; piece++)
            rs_canvas_line(canvas, along(&taken, (float)piece / (float)pieces, 2 * piece >= pieces),
                           along(&taken, (float)(piece + 1) / (float)pieces, 2 * piece >= pieces),
                           (1.6F - 0.6F * crowding) * canvas->scale, color);
        arches_left -= taken.arch > 0;
        lines_left -= pieces;
    }
}
