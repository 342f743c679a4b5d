/* Judges a stretch against its like on its own location. */
#include "reduce/patterns/median.h"
#include "reduce/patterns/suspect.h"

enum {
    AMPLE_NEIGHBOURS = 8,
    TREND_REACH = 3,
    LONGEST_RHYTHM = 4,     /* lengths that repeat after up to this many visits are a rhythm, and not noise */
    FEWEST_BEATS = 4,       /* of a rhythm of long and short stretches, with the suspect */
    LEVEL_SAMPLES = 9,      /* the nearest so many on a level give its typical time */
    NOISE_FACTOR = 4,       /* an excess is this many times the usual difference between neighbours */
    NEIGHBOURS_A_TWIN = 16, /* with more twins than one in so many, it is a habit */
};

/* The least excess as a share of the typical time; and with few neighbours, or all on one side. */
static const double LEAST_SHARE = 0.03;
static const double LEAST_SHARE_IN_DOUBT = 0.05;
/* The change over the nearest neighbours that makes a trend. */
static const double TREND_CHANGE = 0.15;

typedef struct neighbourhood {
    const rs_stretch *like;
    size_t count;
    size_t place;
} neighbourhood;

/* Null beyond the ends. */
static const rs_stretch *beside(const neighbourhood *around, ptrdiff_t offset)
{
    size_t place = around->place + (size_t)offset;
    return place < around->count ? &around->like[place] : NULL;
}

static void refer_to(rs_suspect *suspect, const rs_stretch *reference)
{
    suspect->reference = (rs_window){reference->start, reference->start + reference->length};
    suspect->reference_own = reference->own;
}

static bool is_trend(const neighbourhood *around)
{
    rs_time times[2 * TREND_REACH];
    size_t count = 0;
    for (ptrdiff_t offset = -TREND_REACH; offset <= TREND_REACH; offset++)
        if (offset != 0 && beside(around, offset))
            times[count++] = beside(around, offset)->own;
    if (count < 2)
        return false;
    rs_time change = times[count - 1] - times[0];
    if (llabs(change) < RS_LEAST_EXCESS ||
        (double)llabs(change) < TREND_CHANGE * (double)RS_MAX(times[0], times[count - 1]))
        return false;
    /* Every step has a fair part in a trend, which tells it from a jump between two levels. */
    for (size_t step = 1; step < count; step++)
        if ((double)(times[step] - times[step - 1]) / (double)change < 1.0 / (4.0 * (double)count))
            return false;
    return true;
}

static void follow_trend(rs_suspect *suspect, const neighbourhood *around)
{
    const rs_stretch *before = beside(around, -1);
    const rs_stretch *after = beside(around, 1);
    const rs_stretch *near = before ? before : after;
    suspect->evidence = RS_EVIDENCE_TREND;
    refer_to(suspect, near);
    if (before && after) {
        suspect->typical = suspect->ceiling = (before->own + after->own) / 2;
        return;
    }
    const rs_stretch *far = beside(around, before ? -2 : 2);
    double geometric = (double)near->own * (double)near->own / (double)RS_MAX(far->own, 1);
    rs_time continued = (rs_time)RS_MIN(geometric, (double)RS_TIME_LIMIT);
    suspect->typical = near->own > far->own ? 2 * near->own - far->own : continued;
    suspect->ceiling = RS_MAX(continued, near->own);
}

static rs_time noise_of(const neighbourhood *around)
{
    rs_time noise = INT64_MAX;
    for (size_t lag = 1; lag <= LONGEST_RHYTHM; lag++) {
        rs_time differences[2 * RS_NEIGHBOURHOOD_REACH];
        size_t count = 0;
        for (size_t later = lag; later < around->count; later++)
            if (later != around->place && later - lag != around->place)
                differences[count++] = llabs(around->like[later].own - around->like[later - lag].own);
        rs_time median = rs_median_time(differences, count);
        noise = RS_MIN(noise, median);
    }
    return noise;
}

/* The median of the nearest neighbours that are within `tolerance` of `level`. */
static rs_time typical_of_level(const neighbourhood *around, rs_time level, rs_time tolerance)
{
    rs_time times[LEVEL_SAMPLES + 1];
    size_t count = 0;
    for (ptrdiff_t distance = 1; distance <= RS_NEIGHBOURHOOD_REACH && count < LEVEL_SAMPLES; distance++) {
        for (ptrdiff_t offset = -distance; offset <= distance; offset += 2 * distance) {
            const rs_stretch *other = beside(around, offset);
            if (other && llabs(other->own - level) <= tolerance)
                times[count++] = other->own;
        }
    }
    return rs_median_time(times, count);
}

static bool is_peak(const neighbourhood *around, size_t place)
{
    rs_time foot = around->like[place].own - RS_LEAST_EXCESS;
    return (place == 0 || around->like[place - 1].own <= foot) &&
           (place + 1 == around->count || around->like[place + 1].own <= foot);
}

/* Whether one beside it, or several around it, took as long. A slow spell elsewhere is no reason for a peak here. */
static bool has_twins(const neighbourhood *around, rs_time tolerance)
{
    size_t twins = 0;
    for (size_t other = 0; other < around->count; other++) {
        if (other == around->place || llabs(around->like[other].own - beside(around, 0)->own) >= tolerance)
            continue;
        if (other + 1 == around->place || other == around->place + 1)
            return true;
        twins += around->count <= AMPLE_NEIGHBOURS || is_peak(around, other);
    }
    return twins > (around->count - 1) / NEIGHBOURS_A_TWIN;
}

/* The longer of the two beside it that are shorter than it. A rank that turns slow has two levels, and this one says
 * which of them the stretch is on. */
static const rs_stretch *reference_of(const neighbourhood *around)
{
    const rs_stretch *reference = NULL;
    for (ptrdiff_t offset = -1; offset <= 1; offset += 2) {
        const rs_stretch *other = beside(around, offset);
        if (other && other->own < beside(around, 0)->own && (!reference || other->own > reference->own))
            reference = other;
    }
    return reference;
}

/* Whether it is no peak, but a point on a slope or the shoulder of a higher peak. Between two levels it is a peak. */
static bool is_on_slope(const neighbourhood *around, const rs_stretch *reference)
{
    const rs_stretch *stretch = beside(around, 0);
    ptrdiff_t down = reference - stretch;
    const rs_stretch *above = beside(around, -down);
    const rs_stretch *below = beside(around, 2 * down);
    const rs_stretch *further = beside(around, above ? -2 * down : 3 * down);
    rs_time steep = RS_MAX(RS_LEAST_EXCESS, (stretch->own - reference->own) / 3);
    if (!above)
        return below && further && reference->own - below->own > steep && llabs(below->own - further->own) > steep / 2;
    if (above->own < stretch->own)
        return false;
    return !below || llabs(reference->own - below->own) > steep || !further || llabs(above->own - further->own) > steep;
}

static bool leaves_level(rs_suspect *suspect, const neighbourhood *around)
{
    const rs_stretch *reference = reference_of(around);
    rs_time rise = reference ? suspect->stretch.own - reference->own : 0;
    if (rise < RS_LEAST_EXCESS || is_on_slope(around, reference) ||
        has_twins(around, RS_MAX(RS_LEAST_EXCESS, rise / 8)))
        return false;
    bool ample = around->count > AMPLE_NEIGHBOURS;
    suspect->evidence = ample ? RS_EVIDENCE_AMPLE : around->count > 2 ? RS_EVIDENCE_FEW : RS_EVIDENCE_PAIR;
    refer_to(suspect, reference);
    suspect->typical = typical_of_level(around, reference->own, RS_MIN(rise / 2, reference->own / 4));
    rs_time excess = rs_suspect_excess(suspect);
    if ((double)excess < (ample && !suspect->outermost ? LEAST_SHARE : LEAST_SHARE_IN_DOUBT) * (double)suspect->typical)
        return false;
    rs_time noise = ample ? noise_of(around) : 0;
    return excess / NOISE_FACTOR >= noise && !has_twins(around, 2 * noise);
}

static bool stands_out(rs_suspect *suspect, const rs_stretch *like, size_t count, size_t place)
{
    neighbourhood around = {like, count, place};
    suspect->stretch = like[place];
    suspect->outermost = place == 0 || place == count - 1;
    if (count == 1) {
        suspect->evidence = RS_EVIDENCE_NONE;
        suspect->typical = 0;
        /* A lone MPI call, such as MPI_Init, mostly waits in ways that matching cannot see. */
        return suspect->stretch.activity != RS_ACTIVITY_MPI;
    }
    if (!is_trend(&around))
        return leaves_level(suspect, &around);
    follow_trend(suspect, &around);
    rs_time excess = rs_suspect_excess(suspect);
    return excess >= RS_LEAST_EXCESS && (double)excess >= LEAST_SHARE_IN_DOUBT * (double)suspect->typical;
}

/* Where a call comes from one helper several times a round, long and short stretches are alike by their names. If
 * every so many is long, only those are the suspect's like. */
bool rs_suspect_stands_out(rs_suspect *suspect, const rs_stretch *like, size_t count, size_t place)
{
    if (!stands_out(suspect, like, count, place))
        return false;
    rs_time long_from = RS_MAX(2 * suspect->typical, suspect->typical + rs_suspect_excess(suspect) / 8);
    for (size_t period = 2; period <= count / FEWEST_BEATS; period++) {
        rs_stretch beats[RS_NEIGHBOURHOOD_REACH + 1];
        size_t taken = 0;
        size_t index = place % period;
        for (; index < count && like[index].own > long_from; index += period)
            beats[taken++] = like[index];
        if (index >= count)
            return stands_out(suspect, beats, taken, place / period);
    }
    return true;
}
