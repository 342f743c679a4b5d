/* Judges a stretch against what the same thread of other ranks did at that moment. */
#include "reduce/patterns/median.h"
#include "reduce/patterns/suspect.h"

enum {
    PEERS = 7,         /* the ranks to each side, and others spread evenly */
    SEARCH_LEAD = 48,  /* how many stretches to each side of a moment are searched for a like one */
    SPREAD_FACTOR = 4, /* an excess over the peers is this many times their own spread */
};

/* A change from one visit to the next of at least this share is a step, and an excess over a step is as large. */
static const double STEP_SHARE = 0.125;

/* A peer's own times at the moments of the suspect and of its reference. */
typedef struct witness {
    rs_time now;
    rs_time then;
} witness;

typedef struct testimony {
    size_t count;
    witness peers[PEERS];
} testimony;

/* A peer may go on to another call, as in a ping-pong, and still have done the same at the same time. */
static bool is_like(const rs_suspect *suspect, rs_window time, const rs_stretch *other)
{
    rs_time shared = rs_window_overlap(time, other->start, other->start + other->length);
    return rs_stretch_kind(other, suspect->whole) == rs_stretch_kind(&suspect->stretch, suspect->whole) ||
           (other->region == suspect->stretch.region && shared > RS_MAX(other->length, time.to - time.from) / 2);
}

/* The own time of the peer's like stretch that best fits `time` and begins within `reach` of it, or -1. */
static rs_time find_like(rs_index *index, uint32_t peer, const rs_suspect *suspect, rs_window time, rs_time reach)
{
    rs_stretch_reader reader;
    rs_stretch_reader_open(&reader, index, peer, time.from, SEARCH_LEAD);
    rs_time own = -1;
    rs_time best = INT64_MAX;
    rs_stretch other;
    for (int read = 0; read < 2 * SEARCH_LEAD && rs_stretch_read(&reader, &other); read++) {
        rs_time distance = llabs(other.start - time.from);
        rs_time misfit = 2 * distance + llabs(other.length - (time.to - time.from)) / 2;
        if (distance <= reach && misfit < best && is_like(suspect, time, &other)) {
            best = misfit;
            own = other.own;
        }
    }
    return own;
}

static void hear_peer(testimony *heard, rs_index *index, uint64_t rank, const rs_suspect *suspect)
{
    uint32_t thread = suspect->location - index->ranks[index->locations[suspect->location].rank].first_location;
    if (thread >= index->ranks[rank].location_count)
        return;
    uint32_t peer = index->ranks[rank].first_location + thread;
    bool alone = suspect->evidence == RS_EVIDENCE_NONE;
    rs_window time = {suspect->stretch.start, suspect->stretch.start + suspect->stretch.length};
    /* Where its like change from turn to turn, only a peer at that very moment is at the same stage. */
    rs_time skew = suspect->evidence == RS_EVIDENCE_AMPLE ? llabs(time.from - suspect->reference.from) / 4 : 0;
    rs_time reach = RS_MAX(suspect->stretch.length, skew);
    rs_time now = find_like(index, peer, suspect, time, reach);
    rs_time then = alone || now < 0 ? now : find_like(index, peer, suspect, suspect->reference, reach);
    /* A peer that only rises to what the suspect's rank took before has taken over its load. */
    if (suspect->evidence == RS_EVIDENCE_AMPLE && then >= 0 && rs_excess_is_alike(suspect->reference_own, now))
        then = RS_MAX(then, now);
    if (then >= 0)
        heard->peers[heard->count++] = (witness){now, then};
}

/* The peers come from all ranks, so that a choice of ranks does not change the verdict. */
static testimony hear_peers(rs_index *index, const rs_suspect *suspect)
{
    testimony heard = {0};
    uint64_t ranks = rs_index_summary(index)->rank_count;
    uint64_t rank = index->locations[suspect->location].rank;
    uint64_t asked = RS_MIN(ranks - 1, PEERS);
    for (uint64_t number = 0; number < asked; number++)
        hear_peer(&heard, index, (rank + 1 + number * (ranks - 2) / RS_MAX(asked - 1, 1)) % ranks, suspect);
    return heard;
}

static bool is_step(rs_time from, rs_time to)
{
    return to - from >= RS_LEAST_EXCESS && (double)(to - from) >= STEP_SHARE * (double)from;
}

/* What the suspect would have taken had it changed as the peer did. */
static rs_time predict(const rs_suspect *suspect, witness peer)
{
    if (suspect->evidence == RS_EVIDENCE_NONE)
        return peer.now;
    double paced = (double)peer.now * (double)RS_MAX(suspect->reference_own, 1) / (double)RS_MAX(peer.then, 1);
    return (rs_time)RS_MIN(paced, (double)RS_TIME_LIMIT);
}

static bool most_stepped(const testimony *heard, const rs_suspect *suspect)
{
    size_t stepped = 0;
    for (const witness *peer = heard->peers; peer < heard->peers + heard->count; peer++)
        stepped +=
            is_step(peer->then, peer->now) || (suspect->evidence == RS_EVIDENCE_PAIR && is_step(peer->now, peer->then));
    return 2 * stepped > heard->count;
}

/* For a suspect whose own past is no guide. It must exceed what the peers predict, and differ from what they took. */
static bool exceeds_peers(const testimony *heard, rs_suspect *suspect)
{
    rs_time times[PEERS] = {0};
    for (size_t peer = 0; peer < heard->count; peer++)
        times[peer] = heard->peers[peer].now;
    rs_time taken = rs_median_time(times, heard->count);
    for (size_t peer = 0; peer < heard->count; peer++)
        times[peer] = predict(suspect, heard->peers[peer]);
    /* Of two peers, one may have been slow at the reference, and so predict too little. */
    suspect->typical = heard->count == 2 ? RS_MAX(times[0], times[1]) : rs_median_time(times, heard->count);
    for (size_t peer = 0; peer < heard->count; peer++)
        times[peer] = llabs(times[peer] - suspect->typical);
    rs_time own = suspect->stretch.own;
    return is_step(suspect->typical, own) && (is_step(taken, own) || is_step(own, taken)) &&
           rs_suspect_excess(suspect) / SPREAD_FACTOR >= rs_median_time(times, heard->count);
}

/* Whether the peers' own jitter is nearly as large, or one of them shed just this excess at that moment. At either end
 * of a run, that is all that can be seen of an imbalance that moves. */
static bool is_explained(const testimony *heard, const rs_suspect *suspect)
{
    rs_time excess = rs_suspect_excess(suspect);
    for (const witness *peer = heard->peers; peer < heard->peers + heard->count; peer++) {
        bool steady = !is_step(peer->then, peer->now) && !is_step(peer->now, peer->then);
        if (steady && llabs(peer->now - peer->then) > excess / 2)
            return true;
        if (suspect->outermost && !steady && rs_excess_is_alike(excess, peer->then - peer->now))
            return true;
    }
    return false;
}

bool rs_suspect_confirm(rs_suspect *suspect, rs_index *index)
{
    testimony heard = hear_peers(index, suspect);
    bool trend = suspect->evidence == RS_EVIDENCE_TREND;
    if (heard.count == 0)
        return trend ? is_step(suspect->ceiling, suspect->stretch.own) : suspect->evidence > RS_EVIDENCE_PAIR;
    if (trend || suspect->evidence == RS_EVIDENCE_NONE || most_stepped(&heard, suspect))
        return exceeds_peers(&heard, suspect);
    return !is_explained(&heard, suspect);
}
