/* What happens at the playhead: messages as pulses, and on each near column a lamp for what its rank is doing. Of many
 * ranks, only those around the focus are asked about. */
#include "base/map.h"
#include "scenes/naming.h"
#include "scenes/sifting.h"
#include "scenes/topology/topology.h"

enum { WATCHED_RANKS = 1024, MOST_RUNS = 32, MOST_ASKED_RANKS = 4096, MESSAGES_A_RANK = 64, FEWEST_MESSAGES = 4096 };

/* The parts of the picture's triangles that pulses, of four each, and lamps, of two, may number. */
enum { PULSES_PART = 20, LAMPS_PART = 16 };

/* In points. */
static const float SMALLEST_SEAT_FOR_PULSES = 6;
static const float SMALLEST_SEAT_FOR_PATCH = 16;
static const float SMALLEST_SEAT_FOR_LAMPS = 56;

/* Of playback: a message that is quicker is shown for this long, but not for more than an iteration. */
static const double SHORTEST_PULSE_SECONDS = 0.6;
static const double FASTEST_LAMPS = 8; /* iterations a second, beyond which they would only flicker */

static const float TAIL = 0.2F;        /* of the way */
static const float LANE = 0.09F;       /* pitches to the right of a link, so that opposite pulses pass each other */
static const float LAMP_RADIUS = 0.1F; /* pitches */

/* Stretches of positions, in rising order. */
typedef struct runs {
    size_t count;
    rs_positions items[MOST_RUNS];
} runs;

/* Joins positions that are at most `gap` apart. False if that leaves too many runs. */
static bool join(runs *joined, const uint32_t *positions, size_t count, uint32_t gap)
{
    joined->count = 0;
    for (size_t index = 0; index < count; index++) {
        if (index == 0 || positions[index] - positions[index - 1] > gap) {
            if (joined->count == MOST_RUNS)
                return false;
            joined->items[joined->count++].first = positions[index];
        }
        rs_positions *last = &joined->items[joined->count - 1];
        last->count = positions[index] - last->first + 1;
    }
    return true;
}

/* False if the runs that hold the patch's ranks would hold too many others. */
static bool cover(runs *covering, const rs_topology *topology, rs_patch patch)
{
    uint32_t positions[WATCHED_RANKS];
    size_t count = 0;
    for (uint32_t number = 0; number < rs_patch_seats(patch); number++) {
        uint32_t rank = rs_site_occupant(&topology->site, rs_patch_seat(patch, number));
        if (rs_loads_of(&topology->loads, rank))
            positions[count++] = rs_rank_set_position(topology->loads.ranks, rank);
    }
    qsort(positions, count, sizeof *positions, rs_compare_uint32);
    for (uint32_t gap = 1; !join(covering, positions, count, gap);)
        gap *= 2;
    uint32_t asked = 0;
    for (size_t index = 0; index < covering->count; index++)
        asked += covering->items[index].count;
    return asked <= MOST_ASKED_RANKS;
}

static runs watched_runs(const rs_topology *topology)
{
    if (topology->loads.positions.count <= WATCHED_RANKS)
        return (runs){topology->seat_points >= SMALLEST_SEAT_FOR_PULSES, {topology->loads.positions}};
    runs covering = {0};
    for (uint32_t seats = WATCHED_RANKS; topology->seat_points >= SMALLEST_SEAT_FOR_PATCH; seats /= 2)
        if (cover(&covering, topology, rs_topology_patch(topology, seats)))
            break;
    return covering;
}

static rs_time shortest_pulse(const rs_topology *topology, const rs_view *view)
{
    double length = fmin(view->playback.speed * SHORTEST_PULSE_SECONDS * RS_SECOND,
                         (double)(view->window.to - view->window.from) / 4);
    return (rs_time)fmax(topology->iteration > 0 ? fmin(length, (double)topology->iteration) : length, 1);
}

static rs_query query_of(const rs_topology *topology, rs_query_kind kind, rs_positions run, rs_window window)
{
    return (rs_query){kind,
                      window,
                      topology->loads.ranks,
                      run.first,
                      run.count,
                      .columns = 1,
                      .limit = RS_MAX(MESSAGES_A_RANK * run.count, FEWEST_MESSAGES)};
}

static float progress_of(const rs_message *message, rs_time playhead, rs_time shortest)
{
    return (float)((double)(playhead - message->sent) / (double)RS_MAX(message->received - message->sent, shortest));
}

static void link_of(const rs_shot *shot, const rs_message *message, uint32_t ranks[2])
{
    ranks[0] = rs_source_location(shot->trace->source, message->sender).rank;
    ranks[1] = rs_source_location(shot->trace->source, message->receiver).rank;
}

/* The window moves in steps, and reaches ahead, so that an answer lasts until the next is there. False if there are
 * too many messages to list. */
static bool gather_pulses(rs_topology *topology, const rs_shot *shot, rs_positions run, uint32_t slot)
{
    rs_time shortest = shortest_pulse(topology, shot->view);
    rs_time step = topology->playhead / shortest;
    rs_query query =
        query_of(topology, RS_QUERY_MESSAGES, run, (rs_window){(step - 1) * shortest, (step + 2) * shortest});
    const rs_answer *answer = rs_shot_ask(shot, "topology messages", slot, &query);
    for (size_t index = 0; answer && index < answer->messages.count; index++) {
        const rs_message *message = &answer->messages.items[index];
        float progress = progress_of(message, topology->playhead, shortest);
        uint32_t ranks[2];
        link_of(shot, message, ranks);
        if (progress >= 0 && progress < 1 && rs_topology_shows_link(topology, ranks) &&
            rs_rank_set_position(query.ranks, ranks[0]) - answer->query.first < answer->query.count)
            RS_ARRAY_PUSH(topology->pulses, (rs_pulse){.message = *message, ranks[0]});
    }
    return !answer || !answer->truncated;
}

/* Halves them by lot, and always by the same lot, so that a pulse does not blink on its way. */
static void thin_pulses(rs_topology *topology, size_t most)
{
    for (uint64_t bit = 1; topology->pulses.count > most && bit != 0; bit *= 2) {
        size_t kept = 0;
        for (size_t index = 0; index < topology->pulses.count; index++) {
            const rs_message *message = &topology->pulses.items[index].message;
            if (rs_hash_mix(rs_hash_mix(message->sender, (uint64_t)message->sent), message->receiver) & bit)
                topology->pulses.items[kept++] = topology->pulses.items[index];
        }
        topology->pulses.count = kept;
    }
}

static void draw_pulses(rs_topology *topology, const rs_shot *shot)
{
    rs_canvas *canvas = shot->canvas;
    const rs_site *site = &topology->site;
    rs_time shortest = shortest_pulse(topology, shot->view);
    float size = RS_CLAMP(topology->seat_points / 12, 2, 7) * canvas->scale;
    float lift = topology->stacked ? rs_topology_level(topology, topology->playhead) - rs_site_surface(site) : 0;
    rs_canvas_group(canvas, "pulses", RS_LAYER_WORLD, topology->space.scenery.area);
    for (size_t index = 0; index < topology->pulses.count; index++) {
        rs_pulse *pulse = &topology->pulses.items[index];
        float progress = progress_of(&pulse->message, topology->playhead, shortest);
        uint32_t ranks[2];
        link_of(shot, &pulse->message, ranks);
        rs_line line;
        rs_topology_link_piece(topology, ranks, fmaxf(progress - TAIL, 0), progress, &line);
        vec3s way = glms_vec3_sub(rs_vector_of(line.to), rs_vector_of(line.from));
        vec3s shift = glms_vec3_scale_as((vec3s){{-way.z, 0, way.x}}, LANE * site->pitch);
        shift.y = lift + LANE * site->pitch;
        pulse->at = rs_point_of(glms_vec3_add(rs_vector_of(line.to), shift));
        rs_canvas_line(canvas, rs_point_of(glms_vec3_add(rs_vector_of(line.from), shift)), pulse->at, size / 2,
                       rs_color_faded(canvas->palette->message, 0.45F));
        rs_canvas_line(canvas, pulse->at, pulse->at, size, canvas->palette->message);
    }
}

static void draw_lamps(rs_topology *topology, const rs_shot *shot, rs_positions run, uint32_t slot, size_t *left)
{
    rs_time playhead = topology->playhead;
    rs_time length = shortest_pulse(topology, shot->view);
    rs_time from = playhead / length * length;
    rs_window window =
        shot->view->playback.playing ? (rs_window){from, from + 2 * length} : (rs_window){playhead, playhead + 1};
    rs_query query = query_of(topology, RS_QUERY_STATES, run, window);
    const rs_answer *answer = rs_shot_ask(shot, "topology states", slot, &query);
    float radius = LAMP_RADIUS * topology->site.pitch;
    for (size_t index = 0; answer && index<answer->spans.count && * left> 0; index++) {
        const rs_span *span = &answer->spans.items[index];
        uint32_t rank = rs_source_location(shot->trace->source, span->location).rank;
        rs_point at;
        if (playhead < span->start || playhead >= span->end || !rs_topology_top(topology, rank, &at) ||
            topology->site.seats[rank].at[RS_UPWARD] != topology->site.layer ||
            !rs_space_sees(&topology->space, at, &(rs_point){0}))
            continue;
        rs_span_look look = rs_span_look_of(shot->trace->source, span);
        rs_color color =
            rs_palette_state(shot->canvas->palette, rs_view_hidden_in(shot->view, span), look.state, look.tone);
        rs_canvas_ball(shot->canvas, (rs_ball){{at.x, at.y + radius, at.z}, radius, color});
        rs_solid box = {{at.x - radius, at.y, at.z - radius}, {at.x + radius, at.y + 2 * radius, at.z + radius}};
        RS_ARRAY_PUSH(topology->bodies, (rs_body){box, {rank}, span->location});
        --*left;
    }
}

void rs_topology_draw_moment(rs_topology *topology, const rs_shot *shot)
{
    const rs_playback *playback = &shot->view->playback;
    runs watched = watched_runs(topology);
    for (uint32_t index = 0; index < watched.count; index++)
        topology->crowded |= !gather_pulses(topology, shot, watched.items[index], index);
    size_t gathered = topology->pulses.count;
    thin_pulses(topology, RS_MIN(rs_shot_triangles(shot) / PULSES_PART, FEWEST_MESSAGES));
    topology->crowded |= topology->pulses.count < gathered;
    draw_pulses(topology, shot);

    bool flickers = playback->playing && playback->speed > FASTEST_LAMPS * rs_seconds(topology->iteration);
    topology->has_lamps = !topology->stacked && !flickers && topology->seat_points >= SMALLEST_SEAT_FOR_LAMPS;
    size_t left = rs_shot_triangles(shot) / LAMPS_PART;
    rs_canvas_group(shot->canvas, "lamps", RS_LAYER_WORLD, topology->space.scenery.area);
    for (uint32_t index = 0; topology->has_lamps && index < watched.count; index++)
        draw_lamps(topology, shot, watched.items[index], index, &left);
}
