#include "app/listening/commentary.h"

#include <math.h>

#include "audio/maps/measures.h"
#include "audio/readings.h"

/* Until then a reading is the mean of too little. */
static const double SETTLING_S = 0.6;

static const double NOTABLE_PART = 0.1; /* of the range that a measure is bound over */
static const double NOTABLE_RATIO = 2;  /* of counts and rates */

/* How much louder than the others one rank's note is. The two differ so that it does not come and go. */
static const double SOLO_BEGINS = 1.25;
static const double SOLO_ENDS = 1.15;

typedef struct subject {
    const rs_sound_map *map;
    const rs_stream *stream;
    rs_topic topic;
    const rs_remark *last;
} subject;

static const rs_sound_binding *binding_of(const subject *about)
{
    return &about->stream->bindings[about->topic.parameter];
}

/* Leaves out what is not worth telling. */
static rs_reading simplified(const subject *about, rs_reading now)
{
    bool solo = about->last->made && about->last->reading.rank == now.rank;
    if (about->topic.kind == RS_TOPIC_RANKS && now.value < (solo ? SOLO_ENDS : SOLO_BEGINS))
        return (rs_reading){now.value > 0 ? 1.0F : 0.0F, RS_NONE};
    if (about->topic.kind == RS_TOPIC_MESSAGES)
        now.value = roundf(now.value);
    return now;
}

static bool differs_by_ratio(double one, double other)
{
    return one != other && fmax(one, other) >= NOTABLE_RATIO * fmin(one, other);
}

static bool has_moved(const rs_sound_binding *binding, double one, double other)
{
    if (isnan(one) || isnan(other))
        return isnan(one) != isnan(other);
    bool ratios = binding->curve == RS_CURVE_LOGARITHMIC || binding->curve == RS_CURVE_POWER;
    rs_sound_binding along = {
        binding->metric, binding->from, binding->to, ratios ? RS_CURVE_LOGARITHMIC : RS_CURVE_LINEAR, 0, 1};
    return fabs(rs_sound_binding_apply(&along, one) - rs_sound_binding_apply(&along, other)) > NOTABLE_PART;
}

static bool is_news(const subject *about, rs_reading now)
{
    rs_topic_kind kind = about->topic.kind;
    rs_reading told = about->last->reading;
    if (kind == RS_TOPIC_OWN)
        return false;
    if (!about->last->made)
        return now.value > 0 || (kind != RS_TOPIC_STROKES && kind != RS_TOPIC_LOST);
    if (kind == RS_TOPIC_MEASURE)
        return has_moved(binding_of(about), told.value, now.value) ||
               (now.rank != told.rank && has_moved(binding_of(about), binding_of(about)->from, now.value));
    return now.rank != told.rank || differs_by_ratio(told.value, now.value);
}

static void tell_measure(const subject *about, rs_reading now, rs_caption caption, rs_captions *captions)
{
    const char *stream = about->stream->name;
    rs_sound_metric metric = binding_of(about)->metric;
    const char *measure = rs_measures_name(about->map, metric);
    char rank[sizeof ", at rank 4294967295"] = "";
    if (now.rank != RS_NONE)
        snprintf(rank, sizeof rank, ", at rank %u", now.rank);
    if (isnan(now.value))
        rs_captions_add(captions, caption, "%s: %s has no value", stream, measure);
    else if (rs_measures_units(about->map, metric, false) == RS_UNITS_SHARE)
        rs_captions_add(captions, caption, "%s: %s is %.0f%%%s", stream, measure, 100 * (double)now.value, rank);
    else
        rs_captions_add(captions, caption, "%s: %s is %.*f%s", stream, measure,
                        now.value == 0 ? 0 : (int)RS_CLAMP(2 - floor(log10(fabs((double)now.value))), 0, 12),
                        (double)now.value, rank);
}

static void tell(const subject *about, rs_reading now, rs_caption caption, rs_captions *captions)
{
    const char *stream = about->stream->name;
    double value = now.value;
    const char *plural = value == 1 ? "" : "s";
    caption.kind = "stream";
    caption.ranks[0] = now.rank;
    caption.rank_count = now.rank != RS_NONE;
    switch (about->topic.kind) {
    case RS_TOPIC_MEASURE:
        tell_measure(about, now, caption, captions);
        break;
    case RS_TOPIC_STROKES:
        rs_captions_add(captions, caption, "%s: %.0f stroke%s so far, for %s", stream, value, plural,
                        rs_measures_name(about->map, binding_of(about)->metric));
        break;
    case RS_TOPIC_MESSAGES:
        rs_captions_add(captions, caption, "%s: %.0f message%s a second of playing", stream, value, plural);
        break;
    case RS_TOPIC_LOST:
        rs_captions_add(captions, caption, "%s: a drone for %.0f lost message%s, the latest at rank %u", stream, value,
                        plural, now.rank);
        break;
    case RS_TOPIC_RANKS:
        if (now.rank != RS_NONE)
            rs_captions_add(captions, caption, "%s: rank %u sounds %.1f times as much as the others", stream, now.rank,
                            value);
        else
            rs_captions_add(captions, caption, "%s: %s", stream,
                            value > 0 ? "all ranks sound alike" : "no rank sounds");
        break;
    default:
        rs_captions_add(captions, caption, "%s: %s", stream, about->stream->caption);
    }
}

void rs_commentary_hear(rs_commentary *commentary, rs_sound_choice choice, const rs_heard *heard, rs_caption now,
                        rs_captions *captions)
{
    rs_sound_map map = rs_sound_chosen(choice);
    if (commentary->streams != map.streams)
        *commentary = (rs_commentary){map.streams, now.at_s};
    if (now.at_s < commentary->since_s + SETTLING_S)
        return;
    for (size_t index = 0; index < map.stream_count; index++) {
        rs_remark *last = &commentary->remarks[index];
        subject about = {&map, &map.streams[index], rs_topic_of(&map, &map.streams[index]), last};
        rs_reading reading = simplified(&about, heard->readings[index]);
        bool read = !last->made || now.at_s >= last->at_s + RS_CAPTION_READING_S * (double)map.stream_count;
        if (!read || !is_news(&about, reading))
            continue;
        tell(&about, reading, now, captions);
        *last = (rs_remark){true, reading, now.at_s};
    }
}
