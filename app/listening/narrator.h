/* Puts what is heard into captions: few enough to follow by ear, and none unless something has changed. */
#pragma once

#include "app/listening/commentary.h"
#include "reduce/query/source.h"

typedef enum rs_situation_kind {
    RS_SITUATION_NONE,
    RS_SITUATION_TONE,     /* nothing beats */
    RS_SITUATION_CULPRITS, /* one or two ranks cause the beating */
    RS_SITUATION_SPREAD,   /* no rank stands out in it */
    RS_SITUATION_WAVE,     /* the fault passes from rank to rank */
} rs_situation_kind;

/* What the sustained sounds tell at a moment. */
typedef struct rs_situation {
    rs_situation_kind kind;
    double share; /* of the ranks: those that compute for the tone, and otherwise those that wait */
    uint32_t ranks[RS_CAPTION_RANK_LIMIT]; /* rising */
    size_t rank_count;
} rs_situation;

/* Set the first three fields, and leave the others zero. One narrator tells of one run, played forward. */
typedef struct rs_narrator {
    const rs_source *source;
    const rs_rank_set *ranks;
    rs_captions *captions;

    bool begun;
    rs_situation told;
    double told_s;
    double confirmed_s;             /* when what was told last held */
    rs_situation_kind kind;         /* at present, */
    double kind_s;                  /* and since when it has beaten, or has not */
    rs_cue cues[RS_CUE_KIND_COUNT]; /* the last that was told of each kind, if any */
    bool cues_told[RS_CUE_KIND_COUNT];
    double quiet_until_s; /* for cues */
    rs_commentary commentary;
} rs_narrator;

/* Tells only of what the chosen streams play. `at_s` is the time in the sound, and `time` that in the trace. */
void rs_narrator_hear(rs_narrator *narrator, rs_sound_choice choice, const rs_heard *heard, double at_s, rs_time time);

void rs_narrator_cue(rs_narrator *narrator, const rs_cue *cue, double at_s);
