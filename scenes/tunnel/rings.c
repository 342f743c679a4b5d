/* Collectives as rings, at the moment at which the last member enters. A ring passes only the ranks that take part. */
#include <string.h>

#include "scenes/sifting.h"
#include "scenes/tunnel/tunnel.h"

enum { RINGS_A_UNIT = 24, MOST_WEB_CORNERS = 16 };

static const float WIDTH = 3; /* points */
static const float WEB_OPACITY = 0.9F;
static const float WEB_FADING = 14; /* the power of the clarity: a web covers those behind it */
static const float FAINTEST_WEB = 0.03F;
static const float LIFT = 3 * RS_TUNNEL_LIFT;

/* Of fewer ranks than sectors, each fills several but is noted in its first. */
static bool has_members_in(const rs_tunnel *tunnel, const rs_collective *collective, uint32_t sector)
{
    uint64_t count = RS_MIN(tunnel->shown.count, RS_COLLECTIVE_SECTORS);
    uint64_t offset = (2 * sector + 1) * count / 2 / RS_COLLECTIVE_SECTORS;
    return collective->sectors >> offset * RS_COLLECTIVE_SECTORS / count & 1;
}

static void add_arcs(rs_tunnel *tunnel, const rs_collective *collective, uint32_t stride, rs_line line)
{
    float depth = rs_tunnel_depth(tunnel, collective->last_entered);
    for (uint32_t sector = 0; sector < RS_COLLECTIVE_SECTORS;) {
        uint32_t end = sector;
        while (end < RS_MIN(sector + stride, RS_COLLECTIVE_SECTORS) && has_members_in(tunnel, collective, end))
            end++;
        if (end > sector) {
            line.from = rs_tunnel_wall(tunnel, (float)sector / RS_COLLECTIVE_SECTORS, depth, LIFT);
            line.to = rs_tunnel_wall(tunnel, (float)end / RS_COLLECTIVE_SECTORS, depth, LIFT);
            rs_tunnel_add_line(tunnel, line);
        }
        sector = RS_MAX(end, sector + 1);
    }
}

/* Where every member has data for every other, a web across the ring says so. */
static void add_web(rs_tunnel *tunnel, const rs_collective *collective, size_t most_lines, rs_line line)
{
    uint32_t places = RS_MIN(RS_MIN(tunnel->shown.count, MOST_WEB_CORNERS), (uint32_t)sqrt(2 * (double)most_lines));
    float depth = rs_tunnel_depth(tunnel, collective->last_entered);
    rs_point corners[MOST_WEB_CORNERS];
    size_t count = 0;
    for (uint32_t place = 0; place < places; place++) {
        float around = ((float)place + 0.5F) / (float)places;
        if (!has_members_in(tunnel, collective, (uint32_t)(around * RS_COLLECTIVE_SECTORS)))
            continue;
        line.to = corners[count] = rs_tunnel_wall(tunnel, around, depth, LIFT);
        for (size_t other = 0; other < count; other++) {
            line.from = corners[other];
            rs_tunnel_add_line(tunnel, line);
        }
        count++;
    }
}

static void add_ring(rs_tunnel *tunnel, const rs_shot *shot, rs_thread thread, size_t most_lines)
{
    const rs_collective *collective = &thread.collective;
    float clarity = rs_tunnel_clarity(tunnel, rs_tunnel_depth(tunnel, collective->last_entered));
    rs_color color = rs_tunnel_ring_color(shot->canvas->palette);
    uint32_t stride = 1;
    while (stride < 4 && RS_COLLECTIVE_SECTORS > most_lines * stride)
        stride *= 2;
    rs_tunnel_begin_thread(tunnel, thread);
    rs_color hazy = rs_color_mix(shot->canvas->palette->background, color, clarity);
    add_arcs(tunnel, collective, stride, (rs_line){.width = fmaxf(WIDTH * tunnel->scale * clarity, 1), .color = hazy});
    float web = WEB_OPACITY * powf(clarity, WEB_FADING);
    if (web > FAINTEST_WEB && strcasestr(rs_source_region(tunnel->trace.source, collective->region).name, "alltoall"))
        add_web(tunnel, collective, most_lines, (rs_line){.width = tunnel->scale, .color = rs_color_faded(color, web)});
}

rs_color rs_tunnel_ring_color(const rs_palette *palette)
{
    return rs_color_mix(palette->caution, palette->message, 0.25F);
}

const char *rs_tunnel_add_rings(rs_tunnel *tunnel, const rs_shot *shot, size_t most_lines)
{
    rs_query query = {.kind = RS_QUERY_COLLECTIVES,
                      .window = tunnel->sight.stock,
                      .ranks = tunnel->trace.ranks,
                      .first = tunnel->shown.first,
                      .count = tunnel->shown.count,
                      .limit = rs_sight_columns(&tunnel->sight, RINGS_A_UNIT)};
    const rs_answer *answer = rs_shot_ask(shot, "tunnel rings", 0, &query);
    if (!answer || answer->query.first != query.first || answer->query.count != query.count)
        return "";
    if (answer->truncated)
        return "Too many collectives for rings: zoom in";
    const rs_collective *all = answer->collectives.items;
    size_t first = 0;
    size_t end = answer->collectives.count;
    while (first < end && all[first].last_entered < tunnel->sight.time.from)
        first++;
    while (first < end && all[end - 1].last_entered > tunnel->sight.time.to)
        end--;
    for (size_t index = end; index-- > first;)
        add_ring(tunnel, shot, (rs_thread){RS_THREAD_COLLECTIVE, answer->estimated, .collective = all[index]},
                 most_lines / (end - first));
    if (first == end)
        return "No collectives";
    return rs_arena_format(&shot->canvas->texts, "%s collective%s", rs_label_count(end - first).text,
                           rs_plural(end - first));
}
