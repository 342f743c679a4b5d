#include "trace/store/clocks/corridor.h"

#include <math.h>

#include "trace/store/clocks/maps.h"

enum {
    SEARCH_STEPS = 64,
    MANY_BOUNDS = 16,
    /* How much more, or less, an estimate is doubted for one reason. */
    DISTRUST = 4,
};

/* What the quickest message is given where the bounds leave that open. */
static const double LIKELY_FLIGHT_NS = 2000;
/* A corridor that is closed by less than this is no reason to believe in a drift. */
static const double LIKELY_JITTER_NS = 10000;
static const double ROUNDING_NS = 1;
static const double LIKELY_DRIFT = 0.001;
/* A drift has to earn its place, so one that does nearly as well as a larger one is preferred. */
static const double NEARLY = 1.05;

static bool is_below(rs_corner from, rs_corner corner, rs_corner to)
{
    return (corner.flight - from.flight) * (to.time - from.time) <
           (to.flight - from.flight) * (corner.time - from.time);
}

static void add_corner(rs_wall *wall, rs_corner corner)
{
    rs_corner *corners = wall->corners;
    size_t count = wall->corner_count;
    if (count > 0 && corners[count - 1].time == corner.time) {
        if (corners[count - 1].flight <= corner.flight)
            return;
        count--;
    }
    while (count > 1 && !is_below(corners[count - 2], corners[count - 1], corner))
        count--;
    /* So many corners lie on a smooth curve, which every second one describes as well. */
    if (count == RS_HULL_CORNERS) {
        count /= 2;
        for (size_t index = 1; index < count; index++)
            corners[index] = corners[2 * index];
    }
    corners[count] = corner;
    wall->corner_count = count + 1;
}

static rs_time lead_of(const rs_bound *bound)
{
    return bound->high_time - bound->low_time;
}

void rs_corridor_add(rs_corridor *corridor, const rs_bound *bound)
{
    rs_wall *walls = corridor->walls;
    if (corridor->count == 0) {
        corridor->first = *bound;
        corridor->opening_count = 0;
        for (rs_wall *wall = walls; wall < walls + 2; wall++) {
            wall->count = wall->corner_count = 0;
            wall->least_flight = wall->opening_flight = wall->least_blocked = INFINITY;
            wall->sum = (rs_corner){0};
        }
    }
    double lead = (double)(lead_of(bound) - lead_of(&corridor->first));
    rs_corner corner = {(double)(bound->low_time - corridor->first.low_time), bound->downward ? -lead : lead};
    rs_wall *wall = &walls[bound->downward];
    add_corner(wall, corner);
    wall->count++;
    wall->sum = (rs_corner){wall->sum.time + corner.time, wall->sum.flight + corner.flight};
    wall->least_flight = RS_MIN(wall->least_flight, corner.flight);
    wall->least_blocked = RS_MIN(wall->least_blocked, (double)bound->blocked);
    if (walls[0].least_flight + walls[1].least_flight >= 0) {
        wall->opening_flight = wall->least_flight;
        corridor->opening_count++;
    }
    corridor->span = corner.time;
    corridor->count++;
}

/* The least flight in one direction, if the high rank's lead were that of the first bound and grew by `drift`. */
static double least_flight(const rs_corridor *corridor, bool downward, double drift)
{
    const rs_wall *wall = &corridor->walls[downward];
    if (drift == 0)
        return wall->least_flight;
    double least = INFINITY;
    for (const rs_corner *corner = wall->corners; corner < wall->corners + wall->corner_count; corner++)
        least = fmin(least, corner->flight + (downward ? drift : -drift) * corner->time);
    return least;
}

/* The quickest round trip, which is negative if no line with this drift passes. It is concave in the drift. */
static double width(const rs_corridor *corridor, double drift)
{
    return least_flight(corridor, false, drift) + least_flight(corridor, true, drift);
}

static double widest_drift(const rs_corridor *corridor)
{
    double low = -RS_DRIFT_LIMIT;
    double high = RS_DRIFT_LIMIT;
    for (int step = 0; step < SEARCH_STEPS; step++) {
        double third = (high - low) / 3;
        if (width(corridor, low + third) < width(corridor, high - third))
            low += third;
        else
            high -= third;
    }
    return (low + high) / 2;
}

/* The drift nearest to none that gives this width. `enough` does. */
static double least_drift(const rs_corridor *corridor, double enough, double wanted_width)
{
    double short_of = 0;
    for (int step = 0; step < SEARCH_STEPS; step++) {
        double middle = (short_of + enough) / 2;
        *(width(corridor, middle) >= wanted_width ? &enough : &short_of) = middle;
    }
    return enough;
}

/* How far the flights of one direction lie above their least, on average. */
static double scatter(const rs_corridor *corridor, bool downward, double drift)
{
    const rs_wall *wall = &corridor->walls[downward];
    double sum = wall->sum.flight + (downward ? drift : -drift) * wall->sum.time;
    return sum / (double)wall->count - least_flight(corridor, downward, drift);
}

/* The least scatter of a direction with enough bounds to have one. */
static double least_scatter(const rs_corridor *corridor, double drift)
{
    double least = INFINITY;
    for (int way = 0; way < 2; way++)
        if (corridor->walls[way].count >= MANY_BOUNDS)
            least = fmin(least, scatter(corridor, way, drift));
    return least;
}

/* A receiver that waits gets its messages after like flights, which then trace the drift. The line that they lie
 * closest above is the hull's edge at their mean time. It counts if it cuts the scatter by `gain`; else this is 0. */
static double traced_drift(const rs_corridor *corridor, double gain)
{
    double best = 0;
    double to_beat = least_scatter(corridor, 0) / gain - ROUNDING_NS;
    for (int way = 0; way < 2; way++) {
        const rs_wall *wall = &corridor->walls[way];
        if (wall->count < MANY_BOUNDS || wall->corner_count < 2)
            continue;
        const rs_corner *corner = wall->corners + 1;
        while (corner + 1 < wall->corners + wall->corner_count && corner->time < wall->sum.time / (double)wall->count)
            corner++;
        double slope = (corner->flight - corner[-1].flight) / (corner->time - corner[-1].time);
        double drift = way ? -slope : slope;
        if (fabs(drift) < RS_DRIFT_LIMIT && scatter(corridor, way, drift) < to_beat) {
            to_beat = scatter(corridor, way, drift);
            best = drift;
        }
    }
    return best;
}

static double two_way_drift(const rs_corridor *corridor)
{
    double steady = width(corridor, 0);
    double traced = traced_drift(corridor, steady < 0 ? 2 : DISTRUST);
    if (traced != 0 && width(corridor, traced) >= 0)
        return traced;
    if (steady > -LIKELY_JITTER_NS)
        return width(corridor, traced) > steady ? traced : 0;
    double drift = widest_drift(corridor);
    double widest = width(corridor, drift);
    if (traced != 0 && widest < 0 && width(corridor, traced) > steady)
        return traced;
    if (widest < 0)
        drift = least_drift(corridor, drift, widest * NEARLY);
    else if (fabs(drift) * NEARLY > RS_DRIFT_LIMIT) /* the bounds say only how large it is at least */
        drift = least_drift(corridor, drift, fmin(widest, 2 * LIKELY_FLIGHT_NS));
    return widest >= steady / 2 && least_scatter(corridor, drift) <= least_scatter(corridor, 0) ? drift : 0;
}

/* What is to be added to the first bound's lead for the two clocks to be taken as they are. */
static double no_correction(const rs_corridor *corridor)
{
    return -(double)lead_of(&corridor->first);
}

/* A round trip that is longer than likely spent the rest in the direction whose receiver did not wait. */
static double likely_lead(const rs_corridor *corridor, double up, double down)
{
    double least = fmin((up + down) / 2, LIKELY_FLIGHT_NS);
    double blocked_up = corridor->walls[0].least_blocked + 1;
    double blocked_down = corridor->walls[1].least_blocked + 1;
    return up - least - (up + down - 2 * least) * blocked_down / (blocked_up + blocked_down);
}

typedef struct fit {
    double lead; /* beyond that of the first bound */
    double drift;
    double doubt;
    bool passes;
} fit;

static fit fit_two_ways(const rs_corridor *corridor)
{
    const rs_wall *walls = corridor->walls;
    fit found = {.drift = two_way_drift(corridor)};
    double up = least_flight(corridor, false, found.drift);
    double down = least_flight(corridor, true, found.drift);
    found.passes = up + down >= 0;
    found.doubt = fabs(up + down) * (found.passes ? 1 : DISTRUST);
    /* A corridor that closes late has seen a clock step. The sweep repairs that, starting from the right offset. */
    if (!found.passes && found.drift == 0 && corridor->opening_count >= MANY_BOUNDS &&
        isfinite(walls[0].opening_flight + walls[1].opening_flight)) {
        up = walls[0].opening_flight;
        down = walls[1].opening_flight;
    }
    found.lead = likely_lead(corridor, up, down);
    double none = no_correction(corridor);
    bool agree = up + down >= 0 ? -down <= none && none <= up : fabs(found.lead - none) <= -(up + down);
    if (agree && found.drift == 0) {
        found.lead = none;
        found.doubt /= DISTRUST;
    }
    return found;
}

static fit fit_one_way(const rs_corridor *corridor, bool downward, rs_time duration)
{
    const rs_wall *wall = &corridor->walls[downward];
    double sign = downward ? -1 : 1;
    fit found = {.lead = no_correction(corridor), .passes = true};
    found.doubt = fabs(wall->sum.flight / (double)wall->count - sign * found.lead);
    double least = wall->least_flight - sign * found.lead;
    /* Messages that all take longer than the run are as wrong as one that goes backward. */
    if (least >= 0 && least <= (double)duration)
        return found;
    found.drift = traced_drift(corridor, DISTRUST);
    /* The quickest message cannot have taken longer than a receive that waited for it. */
    double flight = fmin(LIKELY_FLIGHT_NS, wall->least_blocked);
    found.lead = sign * (least_flight(corridor, downward, found.drift) - flight);
    found.doubt /= DISTRUST;
    return found;
}

static rs_time whole_time(double time)
{
    return llrint(RS_CLAMP(time, -4 * (double)RS_TIME_LIMIT, 4 * (double)RS_TIME_LIMIT));
}

bool rs_corridor_estimate(const rs_corridor *corridor, rs_time duration, rs_estimate *estimate)
{
    const rs_bound *first = &corridor->first;
    bool one_way = corridor->walls[!first->downward].count == 0;
    fit found = one_way ? fit_one_way(corridor, first->downward, duration) : fit_two_ways(corridor);
    double unseen_drift = fmax((double)duration - corridor->span, 0) * LIKELY_DRIFT;
    bool unchanged = found.lead == no_correction(corridor);
    *estimate = (rs_estimate){
        .one_way = one_way,
        .doubt = whole_time(found.doubt * (first->hint == RS_BOUND_EXCHANGE ? DISTRUST : 1) + unseen_drift),
        .low = first->low,
        .high = first->high,
        .low_time = first->low_time,
        .high_time = unchanged ? first->low_time : rs_time_within_limit(first->high_time + whole_time(found.lead)),
        .drift_ppt = llrint(found.drift * 1e12),
    };
    return found.passes;
}
