#include "audio/legend.h"

#include <math.h>

/* One caption's worth of a made-up run, played for each stream that its metric drives. */
typedef struct lesson {
    rs_sound_metric metric;
    const char *caption;
    double seconds;
    double values[2]; /* of the metric, at the start and from two thirds on */
    double places[2];
    double rates[2]; /* for a metric of single events: how many a second, at the start and at the end */
    /* A second metric that the first cannot be heard without, or that follows from its rate. */
    rs_sound_metric companion;
    float companion_value; /* 0 for the rate */
} lesson;

static const lesson lessons[] = {
    {RS_HEARD_EFFICIENCY, "every rank computes all the time", 2, {1, 1}},
    {RS_HEARD_EFFICIENCY, "efficiency falls to 30%", 3, {1, 0.3}},
    {RS_HEARD_IMBALANCE, "one of the first ranks is a little slow", 2.5, {0.15, 0.15}, {0.05, 0.05}},
    {RS_HEARD_IMBALANCE, "one of the last ranks is slow, and ever more wait for it", 3, {0.15, 0.8}, {0.95, 0.95}},
    {RS_HEARD_TRAVEL,
     "a delay travels from the first rank to the last",
     3,
     {1, 1},
     {0, 1},
     .companion = RS_HEARD_IMBALANCE,
     .companion_value = 0.3F},
    {RS_HEARD_COLLECTIVES, "collectives, four a second and then too many to count", 3, .rates = {4, 80},
     .companion = RS_HEARD_COLLECTIVE_RATE},
    {RS_HEARD_MESSAGES, "messages, few and then many", 2.5, .places = {0.5, 0.5}, .rates = {8, 180},
     .companion = RS_HEARD_MESSAGE_RATE},
    {RS_HEARD_BURSTS, "a burst of messages", 1.5, .places = {0.5, 0.5}, .rates = {0.5, 0.5}},
    {RS_HEARD_OUTLIERS, "an outlier, from its rank's side", 2, .places = {0.1, 0.1}, .rates = {0.4, 0.4}},
    {RS_HEARD_MARKERS, "a marker that the program set", 1.5, .places = {0.9, 0.9}, .rates = {0.5, 0.5}},
    {RS_HEARD_HANG, "the run hangs", 3, {1, 1}, {0.5, 0.5}},
};

/* For a stream that follows anything else, its bindings go through their ranges. */
static const lesson sweep = {.seconds = 4, .places = {0, 1}};

static const double RISE = 2.0 / 3;

/* What sounded before has faded by then. */
static const double FIRST_EVENT_S = 0.15;

static bool follows(const rs_stream *stream, rs_sound_metric metric)
{
    for (size_t parameter = 0; parameter < RS_SOUND_PARAMETER_COUNT; parameter++)
        if (stream->bindings[parameter].metric == metric)
            return true;
    return false;
}

static bool has_lesson(const rs_stream *stream, rs_sound_metric metric)
{
    for (const lesson *each = lessons; each < lessons + RS_COUNT(lessons); each++)
        if (each->metric == metric || (each->companion == metric && follows(stream, each->metric)))
            return true;
    return metric == RS_HEARD_NOTHING;
}

/* The lessons of a stream, which has one at least. */
static size_t plan(const rs_stream *stream, const lesson **planned)
{
    size_t count = 0;
    for (const lesson *each = lessons; each < lessons + RS_COUNT(lessons); each++)
        if (follows(stream, each->metric))
            planned[count++] = each;
    bool explained = count > 0;
    for (size_t parameter = 0; parameter < RS_SOUND_PARAMETER_COUNT; parameter++)
        explained = explained && has_lesson(stream, stream->bindings[parameter].metric);
    if (explained)
        return count;
    planned[0] = &sweep;
    return 1;
}

/* The last one past the end. `seconds` comes to count from its start. */
static const lesson *lesson_at(const rs_stream *stream, double *seconds)
{
    const lesson *planned[RS_COUNT(lessons)];
    size_t count = plan(stream, planned);
    size_t index = 0;
    for (; index + 1 < count && *seconds >= planned[index]->seconds; index++)
        *seconds -= planned[index]->seconds;
    return planned[index];
}

double rs_legend_seconds(const rs_stream *stream)
{
    const lesson *planned[RS_COUNT(lessons)];
    double seconds = 0;
    for (size_t index = 0, count = plan(stream, planned); index < count; index++)
        seconds += planned[index]->seconds;
    return seconds;
}

const char *rs_legend_caption(const rs_stream *stream, double seconds)
{
    const lesson *present = lesson_at(stream, &seconds);
    if (seconds >= present->seconds)
        return NULL;
    return present->caption ? present->caption : stream->caption;
}

static double between(const double ends[2], double share)
{
    return ends[0] + (ends[1] - ends[0]) * share;
}

/* How many events have begun by then. The rate holds for a third of the lesson, and then rises evenly. */
static double events_by(const lesson *present, double seconds)
{
    double hold_s = present->seconds * (1 - RISE);
    double rising_s = fmax(seconds - hold_s, 0);
    double slope = (present->rates[1] - present->rates[0]) / (present->seconds - hold_s);
    return fmax(ceil(present->rates[0] * (seconds - FIRST_EVENT_S) + slope * rising_s * rising_s / 2), 0);
}

static double value_of(const lesson *present, const rs_sound_binding *binding, double seconds, double share)
{
    const double rate_over_s = 0.5;
    bool counted = present->rates[0] > 0;
    if (present == &sweep)
        return between((double[]){binding->from, binding->to}, share);
    if (binding->metric == present->metric && counted)
        return events_by(present, seconds + RS_BLOCK_SECONDS) - events_by(present, seconds);
    if (binding->metric == present->metric)
        return between(present->values, share);
    if (binding->metric == present->companion && counted)
        return (events_by(present, seconds) - events_by(present, seconds - rate_over_s)) / rate_over_s;
    if (binding->metric == present->companion)
        return present->companion_value;
    return binding->metric == RS_HEARD_EFFICIENCY;
}

void rs_legend_settings(const rs_stream *stream, double seconds, rs_sound_settings *settings)
{
    const lesson *present = lesson_at(stream, &seconds);
    double share = fmin(seconds / (RISE * present->seconds), 1);
    *settings = (rs_sound_settings){.zones = {{.share = 1, .place = between(present->places, share)}}};
    for (size_t parameter = 0; parameter < RS_SOUND_PARAMETER_COUNT; parameter++) {
        const rs_sound_binding *binding = &stream->bindings[parameter];
        settings->values[parameter] = rs_sound_binding_apply(binding, value_of(present, binding, seconds, share));
        settings->origins[parameter] = settings->zones[0];
    }
}
