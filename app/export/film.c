#include "app/export/film.h"

#include <math.h>

#include "app/cli/bar.h"
#include "app/export/easel.h"
#include "app/export/mp4_file.h"
#include "app/listening/transport.h"
#include "audio/rendering.h"

enum { DEFAULT_FRAMES_A_SECOND = 30 };

static const rs_size DEFAULT_SIZE = {1280, 720};
static const double PICTURES_SHARE = 0.96; /* of the work, if there is sound */

typedef struct shooting {
    const rs_study *study;
    const rs_film *film;
    uint32_t frames_a_second;
    uint64_t frame_count;
    double seconds;
    rs_frame frame;
    rs_mp4 *mp4;
    RS_ARRAY(rs_transport) transports; /* one for each frame */
    rs_voiced *voiced;                 /* likewise, once the sound has been rehearsed */
    rs_progress progress;
} shooting;

static rs_view view_of_playback(const shooting *self, double share)
{
    rs_view view = self->film->picture.view;
    rs_time length = RS_MAX(view.bounds.to - view.playback.playhead, 1);
    view.playback.playing = true;
    view.playback.speed = rs_seconds(length) / self->seconds;
    rs_view_seek(&view, view.playback.playhead + llround(share * (double)length));
    return view;
}

static rs_view view_of_tour(shooting *self, double share)
{
    double own_seconds = rs_tour_seconds(self->film->tour);
    rs_tour_sight sight = rs_tour_at(self->film->tour, share * own_seconds);
    sight.view.playback.speed *= own_seconds / self->seconds;
    if (!self->film->frame)
        self->frame.narration = sight.narration;
    return sight.view;
}

static bool add_strip(void *mp4, const rs_image *strip, rs_error *error)
{
    return rs_mp4_add_strip(mp4, strip, error);
}

static rs_view view_of_frame(shooting *self, uint64_t index)
{
    double share = (double)index / (double)self->frame_count;
    return self->film->tour ? view_of_tour(self, share) : view_of_playback(self, share);
}

static rs_rendering rendering_of(const shooting *self)
{
    return (rs_rendering){
        .source = self->study->source,
        .ranks = &self->study->ranks,
        .filter = self->study->filter,
        .choice = self->film->listening.choice,
        .hearing = self->film->listening.output.hearing,
        .seconds = self->seconds,
        .transports = self->transports.items,
        .transport_count = self->transports.count,
    };
}

static void note_voiced(void *context, double seconds, const rs_sounded *sounded, const rs_voiced *voiced)
{
    shooting *self = context;
    self->voiced[RS_MIN((uint64_t)(seconds * self->frames_a_second), self->frame_count - 1)] = *voiced;
}

/* Only the sound knows which ranks it comes from, and only a picture where those stand. So where a hall cannot seat
 * them all, the sound is made once before the pictures. */
static bool rehearse_sound(shooting *self, rs_error *error)
{
    bool spatial = false;
    self->voiced = RS_NEW(rs_voiced, self->frame_count);
    for (uint64_t index = 0; index < self->frame_count; index++) {
        rs_view view = view_of_frame(self, index);
        spatial = spatial || view.scene->spatial;
        RS_ARRAY_PUSH(self->transports, rs_transport_of(&view, (rs_time)index * RS_SECOND / self->frames_a_second));
    }
    if (!spatial || self->study->ranks.count <= RS_HALL_EVEN_SEATS)
        return true;
    rs_rendering rendering = rendering_of(self);
    rendering.observe = note_voiced;
    rendering.context = self;
    return rs_rendering_run(&rendering, NULL, error);
}

static bool shoot_frame(shooting *self, rs_easel *easel, uint64_t index, rs_error *error)
{
    rs_view view = view_of_frame(self, index);
    if (!rs_easel_pour(easel, &view, (rs_strip_sink){add_strip, self->mp4}, error))
        return false;
    if (!self->film->muted)
        self->transports.items[index].hall = rs_hall_of(rs_easel_stage(easel), &self->voiced[index]);
    rs_progress_advance(&self->progress, 1);
    return true;
}

static bool shoot_pictures(shooting *self, rs_error *error)
{
    rs_progress_stage(&self->progress, "drawing the frames", self->film->muted ? 1 : PICTURES_SHARE, self->frame_count);
    rs_easel *easel = rs_easel_create_stereo(self->study, &self->frame, self->film->picture.stereo, error);
    bool shot = easel != NULL;
    for (uint64_t index = 0; index < self->frame_count && shot; index++)
        shot = shoot_frame(self, easel, index, error);
    rs_easel_destroy(&easel);
    return shot;
}

static bool add_sound(void *mp4, const float *samples, size_t frames, rs_error *error)
{
    return rs_mp4_add_sound(mp4, samples, frames, error);
}

static bool record_sound(shooting *self, rs_error *error)
{
    rs_rendering rendering = rendering_of(self);
    rendering.sink = add_sound;
    rendering.context = self->mp4;
    return rs_rendering_run(&rendering, &self->progress, error);
}

/* H.264 keeps one colour for each two by two pixels. */
static rs_size even_size(rs_size size)
{
    return (rs_size){size.width + size.width % 2, size.height + size.height % 2};
}

static void choose_length(shooting *self)
{
    const rs_film *film = self->film;
    bool takes_own_time = film->tour && film->listening.seconds == 0;
    double wanted = takes_own_time ? rs_tour_seconds(film->tour) : rs_listening_seconds(&film->listening);
    self->frames_a_second = film->frames_a_second ? film->frames_a_second : DEFAULT_FRAMES_A_SECOND;
    self->frame_count = (uint64_t)fmax(round(wanted * self->frames_a_second), 1);
    self->seconds = (double)self->frame_count / self->frames_a_second;
}

bool rs_film_write(const rs_study *study, const rs_film *film, const char *path, rs_error *error)
{
    rs_arena texts = {0};
    rs_size size = film->frame ? (rs_size){film->frame->width, film->frame->height}
                               : even_size(rs_picture_size(&film->picture, DEFAULT_SIZE));
    rs_size eye = {rs_stereo_eye_width(film->picture.stereo.mode, size.width), size.height};
    shooting self = {study, film, .frame = film->frame ? *film->frame : rs_picture_frame(study, eye, &texts)};
    self.frame.playhead = true;
    choose_length(&self);
    self.mp4 = rs_mp4_create(path, size, self.frames_a_second, error);
    rs_bar *bar = rs_bar_create(&self.progress);
    bool written = self.mp4 && (film->muted || rehearse_sound(&self, error)) && shoot_pictures(&self, error) &&
                   (film->muted || record_sound(&self, error)) && rs_mp4_commit(self.mp4, error);
    rs_bar_destroy(&bar);
    rs_mp4_destroy(&self.mp4);
    RS_ARRAY_RELEASE(self.transports);
    free(self.voiced);
    rs_arena_release(&texts);
    return written;
}
