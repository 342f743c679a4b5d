#include "app/listening/studio.h"

#include <math.h>

#include "app/cli/bar.h"
#include "app/listening/narrator.h"
#include "audio/rendering.h"

typedef struct session {
    const rs_listening *listening;
    rs_studio_sink *sink;
    void *context;
    const rs_piece *piece;
    rs_narrator narrator;
    rs_progress progress;
} session;

static bool pass_on(void *context, const float *samples, size_t frames, rs_error *error)
{
    session *self = context;
    rs_progress_advance(&self->progress, frames);
    return self->sink(self->context, samples, frames, error);
}

static void narrate(void *context, double seconds, const rs_sounded *sounded, const rs_voiced *voiced)
{
    session *self = context;
    double at_s = self->piece->start_s + seconds;
    for (size_t index = 0; index < sounded->cue_count; index++)
        rs_narrator_cue(&self->narrator, &sounded->cues[index], at_s);
    rs_narrator_hear(&self->narrator, self->listening->choice, &sounded->heard, at_s,
                     rs_piece_time(self->piece, seconds));
}

static size_t frames_in(double seconds)
{
    return (size_t)llround(seconds * RS_SAMPLE_RATE_HZ);
}

static bool render_gap(session *self, rs_error *error)
{
    static const float silence[RS_BLOCK_FRAMES * RS_CHANNELS];
    size_t frames = frames_in(self->piece->gap_s);
    for (size_t done = 0; done < frames; done += RS_BLOCK_FRAMES)
        if (!pass_on(self, silence, RS_MIN(frames - done, RS_BLOCK_FRAMES), error))
            return false;
    return true;
}

static bool render_piece(session *self, rs_captions *captions, rs_error *error)
{
    const rs_piece *piece = self->piece;
    rs_rendering rendering = {
        .choice = self->listening->choice,
        .hearing = self->listening->output.hearing,
        .seconds = piece->seconds,
        .sink = pass_on,
        .context = self,
    };
    if (piece->study) {
        rendering.source = piece->study->source;
        rendering.ranks = &piece->study->ranks;
        rendering.filter = piece->study->filter;
        rendering.window = piece->window;
        rendering.observe = captions ? narrate : NULL;
        self->narrator = (rs_narrator){rendering.source, rendering.ranks, .captions = captions};
    } else {
        rendering.stream = piece->stream;
    }
    return rs_rendering_run(&rendering, NULL, error);
}

bool rs_studio_render(const rs_programme *programme, const rs_listening *listening, rs_studio_sink *sink, void *context,
                      rs_captions *captions, rs_error *error)
{
    session self = {listening, sink, .context = context};
    rs_progress_stage(&self.progress, "making the sound", 1, frames_in(programme->seconds));
    rs_bar *bar = rs_bar_create(&self.progress);
    bool rendered = true;
    for (size_t index = 0; rendered && index < programme->count; index++) {
        self.piece = &programme->pieces[index];
        if (captions)
            rs_programme_announce(programme, index, listening->choice, captions);
        rendered = render_gap(&self, error) && render_piece(&self, captions, error);
    }
    rs_bar_destroy(&bar);
    return rendered;
}
