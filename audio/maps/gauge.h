/* The measures that a map adds to the sound's own. Bindings number them on from RS_HEARD_METRIC_COUNT. */
#pragma once

#include "audio/metric.h"

enum {
    RS_GAUGE_LIMIT = 16,
    RS_MEASURE_LIMIT = RS_HEARD_METRIC_COUNT + RS_GAUGE_LIMIT,
    RS_SOLOIST_LIMIT = 8,     /* the ranks that can have a note each */
    RS_GAUGE_ROW_LIMIT = 256, /* more ranks than this are measured in groups */
};

typedef enum rs_gauge_kind {
    RS_GAUGE_METRIC,
    /* 1 in the block in which `input` passes `threshold`, or has added up to it once more; otherwise 0. */
    RS_GAUGE_ABOVE,
    RS_GAUGE_BELOW,
    RS_GAUGE_EVERY,
    /* These have a value for each note of an ensemble. */
    RS_GAUGE_SIZE,     /* bytes */
    RS_GAUGE_DISTANCE, /* from sender to receiver, in chosen ranks */
    RS_GAUGE_ORDER,    /* of a rank among those that have a note, from 1 */
} rs_gauge_kind;

typedef enum rs_across { RS_ACROSS_MEAN, RS_ACROSS_MAX, RS_ACROSS_SUM, RS_ACROSS_EACH } rs_across;

#define RS_ACROSS_WORDS "mean|max|sum|each"

typedef struct rs_gauge {
    rs_gauge_kind kind;
    const char *name; /* empty if no line can refer to it */
    rs_file_line place;
    rs_metric metric;
    rs_across ranks;
    double smoothing_s;    /* of playing; at most twice RS_TREND_REACH_S */
    rs_sound_metric input; /* numbered before this one */
    double threshold;
} rs_gauge;

static inline bool rs_gauge_is_trigger(const rs_gauge *gauge)
{
    return gauge->kind == RS_GAUGE_ABOVE || gauge->kind == RS_GAUGE_BELOW || gauge->kind == RS_GAUGE_EVERY;
}

/* What an ensemble has a note for. */
typedef enum rs_cast { RS_CAST_NONE, RS_CAST_MESSAGES, RS_CAST_LOST, RS_CAST_RANKS } rs_cast;

#define RS_CAST_WORDS "messages|lost|ranks"
