/* Captions for the streams that the narrator has no words of its own for: those of other maps than `balance`. */
#pragma once

#include "app/listening/caption.h"
#include "audio/sound_map.h"

typedef struct rs_remark {
    bool made;
    rs_reading reading; /* that it told of */
    double at_s;
} rs_remark;

/* Start with the zero value. */
typedef struct rs_commentary {
    const rs_stream *streams; /* that it is about */
    double since_s;
    rs_remark remarks[RS_MIX_STREAMS]; /* the last for each */
} rs_commentary;

/* Adds a caption for each stream that has news. It takes their times from `now`. */
void rs_commentary_hear(rs_commentary *commentary, rs_sound_choice choice, const rs_heard *heard, rs_caption now,
                        rs_captions *captions);
