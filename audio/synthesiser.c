#include "audio/synthesiser.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "audio/faders.h"
#include "audio/hang.h"
#include "audio/legend.h"
#include "audio/maps/casting.h"
#include "audio/readings.h"
#include "base/memory.h"

/* Trends change slowly and cost the most, so they are measured once in so many blocks. */
enum { TREND_BLOCKS = 4 };

/* One collective or burst may span some blocks, which give one cue. */
enum { SPREAD_BLOCKS = 8 };

/* In place of the number of the stream whose legend plays. */
enum { THE_TRACE = RS_MIX_STREAMS };

static const rs_sound_metric always_measured[] = {RS_HEARD_EFFICIENCY, RS_HEARD_IMBALANCE, RS_HEARD_TRAVEL,
                                                  RS_HEARD_HANG};
static const rs_sound_parameter strokes[] = {RS_SOUND_TICK, RS_SOUND_DROPS, RS_SOUND_SPLASH, RS_SOUND_BELL,
                                             RS_SOUND_CHIME};

typedef struct channel {
    void *state;
    size_t first_voice;
    rs_sound_settings settings;
    rs_held_note notes[RS_NOTE_LIMIT];
    double gain[2];
    rs_stream_watch watch;
    rs_reading reading;
} channel;

struct rs_synthesiser {
    rs_sound_map map;
    size_t voice_count;
    channel channels[RS_MIX_STREAMS];
    bool used[RS_MEASURE_LIMIT];
    rs_sound_value measures[RS_MEASURE_LIMIT];
    rs_gauging gauging;
    rs_mix mix;
    size_t subject; /* of the sound, until it has faded */
    int fade;       /* from 0, for silence, to RS_FADE_BLOCKS */
    uint64_t blocks;
    uint64_t next_cue_blocks[RS_CUE_KIND_COUNT];
    double hang_left_s; /* how much longer a hang is heard after playing has ended */
    rs_sounded sounded;
};

rs_synthesiser *rs_synthesiser_create(rs_sound_choice choice)
{
    rs_synthesiser *synthesiser = RS_NEW(rs_synthesiser, 1);
    synthesiser->map = rs_sound_chosen(choice);
    for (size_t index = 0; index < synthesiser->map.stream_count; index++) {
        const rs_stream *stream = &synthesiser->map.streams[index];
        synthesiser->channels[index].state = rs_allocate(1, stream->instrument->state_size);
        synthesiser->channels[index].first_voice = synthesiser->voice_count;
        synthesiser->voice_count += stream->instrument->voice_count;
        synthesiser->used[RS_HEARD_MESSAGE_RATE] |= stream->cast == RS_CAST_MESSAGES;
        assert(synthesiser->voice_count <= RS_VOICE_LIMIT);
    }
    rs_sound_map_mark_used(&synthesiser->map, synthesiser->used);
    for (size_t index = 0; index < RS_COUNT(always_measured); index++)
        synthesiser->used[always_measured[index]] = true;
    return synthesiser;
}

void rs_synthesiser_destroy(rs_synthesiser **synthesiser)
{
    if (!*synthesiser)
        return;
    for (size_t index = 0; index < (*synthesiser)->map.stream_count; index++)
        free((*synthesiser)->channels[index].state);
    free(*synthesiser);
    *synthesiser = NULL;
}

size_t rs_synthesiser_voice_count(const rs_synthesiser *synthesiser)
{
    return synthesiser->voice_count;
}

void rs_synthesiser_silence(rs_synthesiser *synthesiser)
{
    synthesiser->fade = 0;
}

const rs_sounded *rs_synthesiser_sounded(const rs_synthesiser *synthesiser)
{
    return &synthesiser->sounded;
}

void rs_synthesiser_set_mix(rs_synthesiser *synthesiser, const rs_mix *mix)
{
    synthesiser->mix = *mix;
}

static void play_channel(rs_synthesiser *synthesiser, size_t index, rs_voice *voices)
{
    const rs_instrument *instrument = synthesiser->map.streams[index].instrument;
    channel *played = &synthesiser->channels[index];
    bool passes =
        synthesiser->subject == index || rs_mix_passes(&synthesiser->mix, index, synthesiser->map.stream_count);
    double gain = passes ? rs_mix_gain(&synthesiser->mix, index) : 0;
    if (synthesiser->fade == 0) {
        memset(played->state, 0, instrument->state_size);
        played->gain[0] = played->gain[1] = gain;
    }
    instrument->play(played->state, &played->settings, voices);
    rs_fader_apply(played->gain, gain, voices, instrument->voice_count);
    /* The settings hold while the sound fades, and a stroke must not come again. */
    for (size_t stroke = 0; stroke < RS_COUNT(strokes); stroke++)
        played->settings.values[strokes[stroke]] = 0;
}

static void fade(rs_synthesiser *synthesiser, int direction, rs_voice *voices)
{
    for (size_t frame = 0; frame < RS_BLOCK_FRAMES; frame++) {
        double share = (synthesiser->fade + direction * (double)frame / RS_BLOCK_FRAMES) / RS_FADE_BLOCKS;
        float gain = (float)((1 - cos(M_PI * share)) / 2);
        for (size_t voice = 0; voice < synthesiser->voice_count; voice++)
            voices[voice].samples[frame] *= gain;
    }
    synthesiser->fade += direction;
}

/* Plays the subject with the channels' settings, fading in or out. */
static void perform(rs_synthesiser *synthesiser, bool sounding, rs_voice *voices)
{
    if (!sounding && synthesiser->fade == 0)
        return;
    const channel *channels = synthesiser->channels;
    for (size_t index = 0; index < synthesiser->map.stream_count; index++)
        if (synthesiser->subject == THE_TRACE || synthesiser->subject == index)
            play_channel(synthesiser, index, voices + channels[index].first_voice);
    if (!sounding || synthesiser->fade < RS_FADE_BLOCKS)
        fade(synthesiser, sounding ? 1 : -1, voices);
    for (size_t index = 0; index < synthesiser->map.stream_count; index++)
        synthesiser->sounded.levels[index] = rs_voices_level(voices + channels[index].first_voice,
                                                             synthesiser->map.streams[index].instrument->voice_count);
}

/* False while another subject is still to fade out. */
static bool begin_block(rs_synthesiser *synthesiser, size_t subject, rs_voice *voices)
{
    memset(voices, 0, synthesiser->voice_count * sizeof *voices);
    synthesiser->sounded = (rs_sounded){0};
    synthesiser->blocks++;
    if (synthesiser->fade == 0)
        synthesiser->subject = subject;
    return synthesiser->subject == subject;
}

/* False if a metric has no data yet. */
static bool measure(rs_synthesiser *synthesiser, const rs_excerpt *excerpt, const rs_passage *passage)
{
    bool trends_due = synthesiser->fade == 0 || synthesiser->blocks % TREND_BLOCKS == 0;
    bool complete = true;
    for (rs_sound_metric metric = RS_HEARD_NOTHING + 1; metric < RS_HEARD_METRIC_COUNT; metric++)
        if (synthesiser->used[metric] && (trends_due || !rs_sound_metric_is_trend(metric)))
            complete &= rs_sound_metric_measure(metric, excerpt, passage, &synthesiser->measures[metric]);
    complete &= rs_gauging_measure(&synthesiser->gauging, &synthesiser->map, synthesiser->used, excerpt, passage,
                                   synthesiser->measures);
    return complete;
}

static rs_zone largest_zone(const rs_sound_value *measure)
{
    const rs_zone *largest = measure->zones;
    for (const rs_zone *zone = measure->zones; zone < measure->zones + RS_ZONES; zone++)
        largest = zone->share > largest->share ? zone : largest;
    return *largest;
}

static void set_channel(rs_synthesiser *synthesiser, size_t index, const rs_excerpt *excerpt, const rs_passage *passage)
{
    const rs_stream *stream = &synthesiser->map.streams[index];
    channel *own = &synthesiser->channels[index];
    rs_sound_settings *settings = &own->settings;
    for (size_t parameter = 0; parameter < RS_SOUND_PARAMETER_COUNT; parameter++) {
        const rs_sound_binding *binding = &stream->bindings[parameter];
        const rs_sound_value *driver = &synthesiser->measures[binding->metric];
        settings->values[parameter] = rs_sound_binding_apply(binding, driver->value);
        settings->origins[parameter] = largest_zone(driver);
    }
    memcpy(settings->zones, synthesiser->measures[stream->placed_by].zones, sizeof settings->zones);
    rs_casting casting = {&synthesiser->map,    stream, excerpt->supplies, passage, &synthesiser->gauging,
                          synthesiser->measures};
    settings->notes = own->notes;
    settings->note_count = rs_casting_notes(&casting, own->notes);
    own->reading = rs_stream_watch_read(&own->watch, &synthesiser->map, stream, settings, synthesiser->measures);
}

static bool is_audible(const rs_synthesiser *synthesiser, rs_sound_metric metric)
{
    for (size_t index = 0; index < synthesiser->map.stream_count; index++)
        for (size_t parameter = 0; parameter < RS_SOUND_PARAMETER_COUNT; parameter++)
            if (synthesiser->map.streams[index].bindings[parameter].metric == metric &&
                rs_mix_passes(&synthesiser->mix, index, synthesiser->map.stream_count))
                return true;
    return false;
}

static void report_cues(rs_synthesiser *synthesiser)
{
    rs_sounded *sounded = &synthesiser->sounded;
    for (rs_sound_metric metric = RS_HEARD_NOTHING + 1; metric < RS_HEARD_METRIC_COUNT; metric++) {
        const rs_cue *cue = &synthesiser->measures[metric].cue;
        if (!(cue->strength > 0) || !is_audible(synthesiser, metric))
            continue;
        uint64_t *next = &synthesiser->next_cue_blocks[cue->kind];
        bool due = synthesiser->blocks >= *next;
        if (due)
            sounded->cues[sounded->cue_count++] = *cue;
        /* A hang is one cue for as long as it lasts. */
        if (cue->kind == RS_CUE_HANG || (due && (cue->kind == RS_CUE_COLLECTIVE || cue->kind == RS_CUE_BURST)))
            *next = synthesiser->blocks + SPREAD_BLOCKS;
    }
}

static rs_heard heard_in(const rs_synthesiser *synthesiser)
{
    const rs_sound_value *measures = synthesiser->measures;
    rs_heard heard = {
        .sounding = true,
        .efficiency = (float)measures[RS_HEARD_EFFICIENCY].value,
        .imbalance = (float)measures[RS_HEARD_IMBALANCE].value,
        .travel = (float)measures[RS_HEARD_TRAVEL].value,
        .hung = measures[RS_HEARD_HANG].value > 0,
    };
    const rs_zone *sources = measures[RS_HEARD_IMBALANCE].zones;
    for (const rs_zone *source = sources; source < sources + RS_ZONES && source->at_rank; source++)
        heard.culprits[heard.culprit_count++] = (rs_culprit){source->rank, (float)source->share};
    for (size_t index = 0; index < synthesiser->map.stream_count; index++)
        heard.readings[index] = synthesiser->channels[index].reading;
    return heard;
}

/* A run that hangs does not end: it sounds on for a while after the playhead has stopped at the window's end. */
static bool hang_lingers(rs_synthesiser *synthesiser, const rs_passage *passage)
{
    bool hung = synthesiser->measures[RS_HEARD_HANG].value > 0 && is_audible(synthesiser, RS_HEARD_HANG);
    if (!hung || !passage->at_end)
        synthesiser->hang_left_s = 0;
    if (hung && passage->sounding)
        synthesiser->hang_left_s = RS_HANG_HEARD_S;
    synthesiser->hang_left_s -= RS_BLOCK_SECONDS;
    return synthesiser->hang_left_s > 0;
}

void rs_synthesiser_play(rs_synthesiser *synthesiser, const rs_excerpt *excerpt, const rs_passage *passage,
                         rs_voice *voices)
{
    bool sounding = begin_block(synthesiser, THE_TRACE, voices) && passage->sounding;
    if (sounding)
        sounding = measure(synthesiser, excerpt, passage) || synthesiser->fade > 0;
    if (sounding) {
        for (size_t index = 0; index < synthesiser->map.stream_count; index++)
            set_channel(synthesiser, index, excerpt, passage);
        report_cues(synthesiser);
    }
    sounding |= hang_lingers(synthesiser, passage) && synthesiser->subject == THE_TRACE && synthesiser->fade > 0;
    if (sounding)
        synthesiser->sounded.heard = heard_in(synthesiser);
    perform(synthesiser, sounding, voices);
}

void rs_synthesiser_demonstrate(rs_synthesiser *synthesiser, size_t stream, double seconds, rs_voice *voices)
{
    const rs_stream *shown = &synthesiser->map.streams[stream];
    bool sounding = begin_block(synthesiser, stream, voices) &&
                    seconds + (RS_FADE_BLOCKS + 1) * RS_BLOCK_SECONDS < rs_legend_seconds(shown);
    if (sounding)
        rs_legend_settings(shown, seconds, &synthesiser->channels[stream].settings);
    perform(synthesiser, sounding, voices);
}
