/* What the sound tells the screen, and how the user balances its streams. All are plain values. */
#pragma once

#include "audio/block.h"
#include "trace/model.h"

typedef enum rs_cue_kind {
    RS_CUE_COLLECTIVE,
    RS_CUE_BURST, /* of messages */
    RS_CUE_OUTLIER,
    RS_CUE_MARKER,
    RS_CUE_HANG,
    RS_CUE_KIND_COUNT,
} rs_cue_kind;

enum { RS_CUE_NAME_SIZE = 48 };

/* A short sound that stands for one event, or for the strongest of several that were too close to tell apart. */
typedef struct rs_cue {
    rs_cue_kind kind;
    rs_time time;                /* in the trace */
    uint32_t rank;               /* or RS_NONE */
    uint32_t region;             /* of an outlier; otherwise RS_NONE */
    float strength;              /* from 0 to 1 */
    char name[RS_CUE_NAME_SIZE]; /* a marker's, or the call that hangs: any bytes but zero. Otherwise empty */
    rs_time duration;            /* of an outlier; otherwise 0 */
} rs_cue;

/* About as many directions as can be told at once. */
enum { RS_CULPRIT_LIMIT = 4 };

/* A source of the beating. */
typedef struct rs_culprit {
    uint32_t rank;
    float share; /* of all the waiting */
} rs_culprit;

/* Each stream has a voice at least. */
enum { RS_MIX_STREAMS = RS_VOICE_LIMIT };

/* What one stream tells; audio/readings.h says how to take it. */
typedef struct rs_reading {
    float value;
    uint32_t rank; /* or RS_NONE */
} rs_reading;

/* The state of the run as it is heard, whichever streams are muted. */
typedef struct rs_heard {
    bool sounding;                         /* otherwise the rest is zero, as it is in a legend */
    float efficiency;                      /* the share of the chosen ranks that compute */
    float imbalance;                       /* the share of them that wait */
    float travel;                          /* from 0, where the same ranks stay at fault, to 1 in a delay wave */
    bool hung;                             /* the playhead is past the point where the run hangs */
    rs_culprit culprits[RS_CULPRIT_LIMIT]; /* the worst first; they need not be chosen ones */
    size_t culprit_count;
    rs_reading readings[RS_MIX_STREAMS]; /* for each stream of the chosen map */
} rs_heard;

/* What one block held. Streams are numbered as in the chosen map. */
typedef struct rs_sounded {
    rs_cue cues[RS_CUE_KIND_COUNT]; /* those that begin in it and are not muted, at most one of a kind */
    size_t cue_count;
    float levels[RS_MIX_STREAMS]; /* the RMS amplitude of each stream's voices together, after the mix */
    rs_heard heard;
} rs_sounded;

#define RS_MIX_LOUDEST_DB 6.0F

typedef struct rs_fader {
    float volume_db; /* with the master's, at most RS_MIX_LOUDEST_DB counts */
    bool muted;
    bool solo; /* while any stream is, only such streams sound */
} rs_fader;

/* The zero value is the map as it was designed. */
typedef struct rs_mix {
    rs_fader streams[RS_MIX_STREAMS];
    float master_db;
} rs_mix;
