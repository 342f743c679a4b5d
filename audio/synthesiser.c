#include "audio/synthesiser.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "audio/legend.h"
#include "audio/maps/casting.h"
#include "base/memory.h"

/* Trends change slowly and cost the most, so they are measured once in so many blocks. */
enum { TREND_BLOCKS = 4 };

struct rs_synthesiser {
    rs_sound_map map;
    size_t voice_count;
    void *states[RS_VOICE_LIMIT]; /* one for each stream */
    bool used[RS_MEASURE_LIMIT];
    rs_measure measures[RS_MEASURE_LIMIT];
    rs_gauging gauging;
    int fade; /* from 0, for silence, to RS_FADE_BLOCKS */
    uint64_t blocks;
    rs_mix mix;
    rs_sounded sounded;
};

rs_synthesiser *rs_synthesiser_create(rs_sound_choice choice)
{
    rs_synthesiser *synthesiser = RS_NEW(rs_synthesiser, 1);
    synthesiser->map = rs_sound_chosen(choice);
    for (size_t index = 0; index < synthesiser->map.stream_count; index++) {
        const rs_stream *stream = &synthesiser->map.streams[index];
        synthesiser->voice_count += stream->instrument->voice_count;
        assert(synthesiser->voice_count <= RS_VOICE_LIMIT);
        synthesiser->states[index] = rs_allocate(1, stream->instrument->state_size);
    }
    rs_sound_map_mark_used(&synthesiser->map, synthesiser->used);
    return synthesiser;
}

void rs_synthesiser_destroy(rs_synthesiser **synthesiser)
{
    if (!*synthesiser)
        return;
    for (size_t index = 0; index < (*synthesiser)->map.stream_count; index++)
        free((*synthesiser)->states[index]);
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

/* False if a metric has no data yet. */
static bool measure(rs_synthesiser *synthesiser, const rs_excerpt *excerpt, const rs_passage *passage)
{
    bool trends_due = synthesiser->fade == 0 || synthesiser->blocks++ % TREND_BLOCKS == 0;
    bool complete = true;
    for (rs_sound_metric metric = RS_HEARD_NOTHING + 1; metric < RS_HEARD_METRIC_COUNT; metric++)
        if (synthesiser->used[metric] && (trends_due || !rs_sound_metric_is_trend(metric)))
            complete &= rs_sound_metric_measure(metric, excerpt, passage, &synthesiser->measures[metric]);
    return rs_gauging_measure(&synthesiser->gauging, &synthesiser->map, synthesiser->used, excerpt, passage,
                              synthesiser->measures) &&
           complete;
}

static void play_streams(rs_synthesiser *synthesiser, const rs_excerpt *excerpt, const rs_passage *passage,
                         rs_voice *voices)
{
    for (size_t index = 0; index < synthesiser->map.stream_count; index++) {
        const rs_stream *stream = &synthesiser->map.streams[index];
        rs_sound_settings settings = {0};
        for (size_t parameter = 0; parameter < RS_SOUND_PARAMETER_COUNT; parameter++) {
            const rs_sound_binding *binding = &stream->bindings[parameter];
            settings.values[parameter] = rs_sound_binding_apply(binding, synthesiser->measures[binding->metric].value);
        }
        memcpy(settings.zones, synthesiser->measures[stream->placed_by].zones, sizeof settings.zones);
        rs_held_note notes[RS_NOTE_LIMIT];
        settings.notes = notes;
        settings.note_count = rs_casting_notes(&(rs_casting){&synthesiser->map, stream, excerpt->supplies, passage,
                                                             &synthesiser->gauging, synthesiser->measures},
                                               notes);
        if (synthesiser->fade == 0)
            memset(synthesiser->states[index], 0, stream->instrument->state_size);
        stream->instrument->play(synthesiser->states[index], &settings, voices);
        voices += stream->instrument->voice_count;
    }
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

void rs_synthesiser_play(rs_synthesiser *synthesiser, const rs_excerpt *excerpt, const rs_passage *passage,
                         rs_voice *voices)
{
    memset(voices, 0, synthesiser->voice_count * sizeof *voices);
    if (!passage->sounding && synthesiser->fade == 0)
        return;
    if (!measure(synthesiser, excerpt, passage) && synthesiser->fade == 0)
        return;
    play_streams(synthesiser, excerpt, passage, voices);
    if (!passage->sounding)
        fade(synthesiser, -1, voices);
    else if (synthesiser->fade < RS_FADE_BLOCKS)
        fade(synthesiser, 1, voices);
}

void rs_synthesiser_demonstrate(rs_synthesiser *synthesiser, size_t stream, double seconds, rs_voice *voices)
{
    memset(voices, 0, synthesiser->voice_count * sizeof *voices);
    const rs_stream *streams = synthesiser->map.streams;
    for (size_t index = 0; index < stream; index++)
        voices += streams[index].instrument->voice_count;
    rs_sound_settings settings;
    if (rs_legend_settings(&streams[stream], seconds, &settings))
        streams[stream].instrument->play(synthesiser->states[stream], &settings, voices);
}

const rs_sounded *rs_synthesiser_sounded(const rs_synthesiser *synthesiser)
{
    return &synthesiser->sounded;
}

void rs_synthesiser_set_mix(rs_synthesiser *synthesiser, const rs_mix *mix)
{
    synthesiser->mix = *mix;
}
