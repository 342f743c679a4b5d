/* Writes playback or a tour as a video with its sound, with no display and no sound card. */
#pragma once

#include "app/export/picture.h"
#include "app/listening/listening.h"
#include "scenes/tour/tour.h"

typedef struct rs_film {
    /* Its view plays from the playhead to the end. The default size is 1280 by 720, and an odd side grows by one. */
    rs_picture picture;
    const rs_tour *tour;      /* is shown instead, unless it is null */
    rs_listening listening;   /* with zero seconds a tour takes its own time */
    uint32_t frames_a_second; /* 0 for 30 */
    bool muted;
    /* Null, or the look and the even size of its frames, for a page that has the words: a tour then shows none. */
    const rs_frame *frame;
} rs_film;

/* The MP4 file appears whole or not at all. On a terminal it shows how far it is. */
bool rs_film_write(const rs_study *study, const rs_film *film, const char *path, rs_error *error);
