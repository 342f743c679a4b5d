#include "audio/maps/casting.h"

#include <math.h>

/* The ear sums a sound up over some 100 ms, so a note that is shorter than this would be too faint. */
static const double SHORTEST_NOTE_S = 0.07;

/* What a note stands for. */
typedef struct part {
    double bytes;
    double distance;
    uint32_t order;  /* from 0 */
    double position; /* among the chosen ranks */
} part;

/* A message, or a bundle of them. An end that is not among the chosen ranks is NAN. */
typedef struct flight {
    rs_window time;
    double sender;
    double receiver;
    double bytes;
} flight;

static double value_for(const rs_casting *casting, rs_sound_metric metric, const part *subject)
{
    const rs_gauge *gauge = rs_sound_map_gauge(casting->map, metric);
    if (gauge && gauge->kind == RS_GAUGE_SIZE)
        return subject->bytes;
    if (gauge && gauge->kind == RS_GAUGE_DISTANCE)
        return subject->distance;
    if (gauge && gauge->kind == RS_GAUGE_ORDER)
        return subject->order + 1;
    if (gauge && gauge->ranks == RS_ACROSS_EACH)
        return casting->gauging->each[gauge - casting->map->gauges][subject->order];
    return casting->measures[metric].value;
}

static double setting_for(const rs_casting *casting, rs_sound_parameter parameter, const part *subject)
{
    const rs_sound_binding *binding = &casting->stream->bindings[parameter];
    return rs_sound_binding_apply(binding, value_for(casting, binding->metric, subject));
}

static rs_held_note note_for(const rs_casting *casting, part subject)
{
    uint32_t count = casting->supplies->ranks->count;
    double place = setting_for(casting, RS_SOUND_POSITION, &subject);
    if (place == RS_UNPLACED)
        place = count > 1 ? subject.position / (count - 1) : 0.5;
    return (rs_held_note){setting_for(casting, RS_SOUND_PITCH, &subject),
                          setting_for(casting, RS_SOUND_LEVEL, &subject), place};
}

static double position_of(const rs_supplies *supplies, uint32_t rank)
{
    uint32_t position = rank == RS_NONE ? RS_NONE : rs_rank_set_position(supplies->ranks, rank);
    return position == RS_NONE ? NAN : (double)position;
}

static double middle_of(rs_bundle_end end)
{
    return end.first + (end.count - 1) / 2.0;
}

static rs_window time_of(const rs_answer *answer, size_t index)
{
    if (answer->truncated)
        return (rs_window){answer->bundles.items[index].senders.time.from,
                           answer->bundles.items[index].receivers.time.to};
    return (rs_window){answer->messages.items[index].sent, answer->messages.items[index].received};
}

static flight flight_of(const rs_supplies *supplies, const rs_answer *answer, size_t index)
{
    if (answer->truncated) {
        const rs_bundle *bundle = &answer->bundles.items[index];
        return (flight){time_of(answer, index), middle_of(bundle->senders), middle_of(bundle->receivers),
                        bundle->bytes / bundle->messages};
    }
    const rs_message *message = &answer->messages.items[index];
    return (flight){
        time_of(answer, index), position_of(supplies, rs_source_location(supplies->source, message->sender).rank),
        position_of(supplies, rs_source_location(supplies->source, message->receiver).rank), (double)message->bytes};
}

/* It travels from the sender's place to the receiver's. */
static part part_of(flight message, double now)
{
    double length = (double)(message.time.to - message.time.from);
    double progress = length > 0 ? RS_CLAMP((now - (double)message.time.from) / length, 0, 1) : 0;
    double way = message.receiver - message.sender;
    return (part){.bytes = message.bytes,
                  .distance = fabs(way),
                  .position = isnan(way) ? fmax(message.sender, message.receiver) : message.sender + progress * way};
}

/* Clocks that disagree can put a receive before its send. */
static bool meets(const rs_passage *passage, rs_window time)
{
    double shortest = passage->speed * SHORTEST_NOTE_S * (double)RS_SECOND;
    double from = (double)time.from;
    double to = (double)RS_MAX(time.from, time.to);
    return fmin(from, to + shortest) < fmax(passage->from, passage->to) &&
           fmax(to, from + shortest) >= fmin(passage->from, passage->to);
}

static bool has_just_left(const rs_passage *passage, rs_window time)
{
    rs_time edge = passage->speed > 0 ? time.to : time.from;
    return meets(passage, (rs_window){edge, edge});
}

/* Makes a note of every `stride`th message in flight, unless `notes` is null, and returns how many that are. */
static size_t walk_messages(const rs_casting *casting, size_t stride, rs_held_note *notes)
{
    const rs_stretches *stretches = &casting->supplies->messages;
    size_t met = 0;
    size_t count = 0;
    for (size_t stretch = 0; stretch < stretches->count; stretch++) {
        const rs_answer *answer = stretches->items[stretch];
        size_t listed = answer->truncated ? answer->bundles.count : answer->messages.count;
        if (!meets(casting->passage, answer->query.window) && !has_just_left(casting->passage, answer->query.window))
            continue;
        for (size_t index = 0; index < listed; index++) {
            if (!meets(casting->passage, time_of(answer, index)) || met++ % stride != 0)
                continue;
            if (notes)
                notes[count] =
                    note_for(casting, part_of(flight_of(casting->supplies, answer, index), casting->passage->to));
            count++;
        }
    }
    return count;
}

static size_t cast_lost(const rs_casting *casting, rs_held_note *notes)
{
    const rs_answer *answer = casting->supplies->strays;
    size_t count = 0;
    for (; answer && count < RS_MIN(answer->strays.count, RS_NOTE_LIMIT); count++) {
        const rs_stray *stray = &answer->strays.items[count];
        if ((double)stray->since > casting->passage->to)
            break;
        double position = position_of(casting->supplies, stray->rank);
        double distance = fabs(position_of(casting->supplies, stray->peer) - position);
        notes[count] = note_for(casting, (part){(double)stray->bytes, distance, .position = position});
        notes[count].rank = stray->rank;
    }
    return count;
}

static size_t cast_ranks(const rs_casting *casting, rs_held_note *notes)
{
    uint32_t count = RS_MIN(casting->supplies->ranks->count, RS_SOLOIST_LIMIT);
    for (uint32_t order = 0; order < count; order++) {
        notes[order] = note_for(casting, (part){.order = order, .position = order});
        notes[order].rank = rs_rank_set_at(casting->supplies->ranks, order);
    }
    return count;
}

size_t rs_casting_notes(const rs_casting *casting, rs_held_note notes[RS_NOTE_LIMIT])
{
    if (!casting->supplies)
        return 0;
    switch (casting->stream->cast) {
    case RS_CAST_MESSAGES:
        return walk_messages(casting, walk_messages(casting, 1, NULL) / RS_NOTE_LIMIT + 1, notes);
    case RS_CAST_LOST:
        return cast_lost(casting, notes);
    case RS_CAST_RANKS:
        return cast_ranks(casting, notes);
    default:
        return 0;
    }
}

char *rs_casting_notice(rs_sound_choice choice, const rs_rank_set *ranks)
{
    rs_sound_map map = rs_sound_chosen(choice);
    bool has_soloists = false;
    for (size_t index = 0; index < map.stream_count; index++)
        has_soloists |= map.streams[index].cast == RS_CAST_RANKS;
    if (!has_soloists || ranks->count <= RS_SOLOIST_LIMIT)
        return NULL;
    char list[RS_SOLOIST_LIMIT * sizeof ", 4294967295"];
    char *end = list;
    for (uint32_t order = 0; order < RS_SOLOIST_LIMIT; order++)
        end +=
            snprintf(end, (size_t)(list + sizeof list - end), "%s%u", order ? ", " : "", rs_rank_set_at(ranks, order));
    return rs_text_new("of the %s ranks, only %s have a voice; --ranks chooses others",
                       rs_label_count(ranks->count).text, list);
}
