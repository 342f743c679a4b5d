#include "audio/readings.h"

#include <math.h>

static const double MEAN_S = 0.7;
static const double SILENT_LEVEL = 0.01;

/* Of the parameters that a stream may bind, the one that the ear notices first. The rest follow in their order. */
static const rs_sound_parameter LEADING[] = {RS_SOUND_TICK, RS_SOUND_PITCH};

static bool plays_own(const rs_stream *stream)
{
    const rs_sound_binding *bindings = stream->bindings;
    bool own = bindings[RS_SOUND_PITCH].metric == RS_HEARD_EFFICIENCY ||
               bindings[RS_SOUND_BEATING].metric == RS_HEARD_IMBALANCE;
    for (size_t parameter = 0; parameter < RS_SOUND_PARAMETER_COUNT; parameter++)
        own |= bindings[parameter].metric >= RS_HEARD_BURSTS && bindings[parameter].metric <= RS_HEARD_HANG;
    return own;
}

rs_topic rs_topic_of(const rs_sound_map *map, const rs_stream *stream)
{
    static const rs_topic_kind of_casts[] = {
        [RS_CAST_MESSAGES] = RS_TOPIC_MESSAGES, [RS_CAST_LOST] = RS_TOPIC_LOST, [RS_CAST_RANKS] = RS_TOPIC_RANKS};
    if (stream->cast != RS_CAST_NONE)
        return (rs_topic){of_casts[stream->cast]};
    if (plays_own(stream))
        return (rs_topic){RS_TOPIC_OWN};
    for (size_t index = 0; index < RS_COUNT(LEADING) + RS_SOUND_PARAMETER_COUNT; index++) {
        rs_sound_parameter parameter =
            index < RS_COUNT(LEADING) ? LEADING[index] : (rs_sound_parameter)(index - RS_COUNT(LEADING));
        rs_sound_metric metric = stream->bindings[parameter].metric;
        if (metric == RS_HEARD_NOTHING)
            continue;
        const rs_gauge *gauge = rs_sound_map_gauge(map, metric);
        bool strikes = gauge ? rs_gauge_is_trigger(gauge) : !rs_sound_metric_is_trend(metric);
        return (rs_topic){strikes ? RS_TOPIC_STROKES : RS_TOPIC_MEASURE, parameter};
    }
    return (rs_topic){RS_TOPIC_CONSTANT};
}

/* The share that this block has in the means: all at first, so that they do not begin at zero. */
static double advance(rs_stream_watch *watch)
{
    watch->weight = fmin(watch->weight + 1, MEAN_S / RS_BLOCK_SECONDS);
    return 1 / watch->weight;
}

static rs_reading read_measure(rs_stream_watch *watch, const rs_sound_value *measure, rs_zone origin)
{
    if (isnan(measure->value))
        return (rs_reading){NAN, RS_NONE};
    watch->means[0] += (measure->value - watch->means[0]) * advance(watch);
    return (rs_reading){(float)watch->means[0], origin.at_rank ? origin.rank : RS_NONE};
}

static rs_reading read_ranks(rs_stream_watch *watch, const rs_held_note *notes, size_t count)
{
    double share = advance(watch);
    double sum = 0;
    size_t loudest = 0;
    for (size_t note = 0; note < count; note++) {
        watch->means[note] += (notes[note].level - watch->means[note]) * share;
        sum += watch->means[note];
        loudest = watch->means[note] > watch->means[loudest] ? note : loudest;
    }
    double most = watch->means[loudest];
    if (count == 0 || most < SILENT_LEVEL)
        return (rs_reading){0, RS_NONE};
    double others = count > 1 ? (sum - most) / (double)(count - 1) : most;
    return (rs_reading){(float)(most / fmax(others, SILENT_LEVEL)), notes[loudest].rank};
}

rs_reading rs_stream_watch_read(rs_stream_watch *watch, const rs_sound_map *map, const rs_stream *stream,
                                const rs_sound_settings *settings, const rs_sound_value *measures)
{
    rs_topic topic = rs_topic_of(map, stream);
    const rs_sound_value *measure = &measures[stream->bindings[topic.parameter].metric];
    size_t count = settings->note_count;
    switch (topic.kind) {
    case RS_TOPIC_MEASURE:
        return read_measure(watch, measure, settings->origins[topic.parameter]);
    case RS_TOPIC_STROKES:
        watch->strokes += measure->value > 0;
        return (rs_reading){(float)watch->strokes, RS_NONE};
    case RS_TOPIC_MESSAGES:
        return read_measure(watch, &measures[RS_HEARD_MESSAGE_RATE], (rs_zone){0});
    case RS_TOPIC_LOST:
        return (rs_reading){(float)count, count > 0 ? settings->notes[count - 1].rank : RS_NONE};
    case RS_TOPIC_RANKS:
        return read_ranks(watch, settings->notes, count);
    default:
        return (rs_reading){0, RS_NONE};
    }
}
