/* A sound map says which metric drives which parameter of which instrument. It is plain data, with fixed scales: no
 * trace is normalised, so two runs compare by ear. */
#pragma once

#include "audio/instruments/instrument.h"
#include "base/error.h"

typedef enum rs_curve {
    RS_CURVE_LINEAR,
    RS_CURVE_EXPONENTIAL, /* equal steps of the metric give equal ratios of the parameter, as pitch needs */
    RS_CURVE_LOGARITHMIC, /* equal ratios of the metric give equal steps of the parameter */
} rs_curve;

/* The parameter goes from `low` to `high` as the metric goes from `from` to `to`, and stays there beyond. A range
 * that the curve takes ratios of is positive. Without a metric the parameter is `low`. */
typedef struct rs_sound_binding {
    rs_sound_metric metric;
    double from;
    double to;
    rs_curve curve;
    double low;
    double high;
} rs_sound_binding;

double rs_sound_binding_apply(const rs_sound_binding *binding, double value);

typedef struct rs_stream {
    const char *name;
    const char *caption; /* what it tells, in a line without a full stop */
    const rs_instrument *instrument;
    rs_sound_binding bindings[RS_SOUND_PARAMETER_COUNT];
    rs_sound_metric placed_by;
} rs_stream;

typedef struct rs_sound_map {
    const char *name;
    const rs_stream *streams; /* together they have at most RS_VOICE_LIMIT voices */
    size_t stream_count;
} rs_sound_map;

/* The zero value is every stream of the default map. */
typedef struct rs_sound_choice {
    const rs_sound_map *map;
    const rs_stream *solo; /* one of the map's */
} rs_sound_choice;

/* Either name may be null. One that is unknown is wrong usage, and the message lists the known ones. */
bool rs_sound_choose(rs_sound_choice *choice, const char *map, const char *solo, rs_error *error);

/* The map of just the chosen streams. */
rs_sound_map rs_sound_chosen(rs_sound_choice choice);
