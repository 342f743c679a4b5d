/* What a stream of any map tells at a moment, as one number and a rank, so that it can be put into words. */
#pragma once

#include "audio/sound_map.h"

/* Each kind says what a reading's value and rank are. */
typedef enum rs_topic_kind {
    RS_TOPIC_OWN,      /* none: it plays the efficiency, the imbalance or cues, which rs_sounded has anyway */
    RS_TOPIC_CONSTANT, /* none: no measure drives it */
    RS_TOPIC_MEASURE,  /* the measure, over about a second, and the one rank that it comes from */
    RS_TOPIC_STROKES,  /* how many there have been */
    RS_TOPIC_MESSAGES, /* how many are sent in a second of playing */
    RS_TOPIC_LOST,     /* how many messages drone, and the rank of the latest */
    RS_TOPIC_RANKS,    /* the loudest note's level over the mean of the others, or 0 in silence, and its rank */
} rs_topic_kind;

typedef struct rs_topic {
    rs_topic_kind kind;
    rs_sound_parameter parameter; /* that the measure or the strokes drive */
} rs_topic;

rs_topic rs_topic_of(const rs_sound_map *map, const rs_stream *stream);

/* Start with the zero value. */
typedef struct rs_stream_watch {
    double weight; /* of the means */
    double means[RS_SOLOIST_LIMIT];
    double strokes;
} rs_stream_watch;

/* Call for each block that sounds. `measures` are all of the map's. */
rs_reading rs_stream_watch_read(rs_stream_watch *watch, const rs_sound_map *map, const rs_stream *stream,
                                const rs_sound_settings *settings, const rs_sound_value *measures);
