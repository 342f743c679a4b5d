/* A sound map says which measure drives which parameter of which instrument. It is read from a file
 * (docs/sound-maps.md) and never changes after that, so any thread may use it. Its scales are fixed: no trace is
 * normalised, so two runs compare by ear. */
#pragma once

#include "audio/instruments/instrument.h"
#include "audio/maps/gauge.h"
#include "base/error.h"

typedef enum rs_curve {
    RS_CURVE_LINEAR,
    RS_CURVE_EXPONENTIAL, /* equal steps of the metric give equal ratios of the parameter, as pitch needs */
    RS_CURVE_LOGARITHMIC, /* equal ratios of the metric give equal steps of the parameter */
    RS_CURVE_POWER,       /* equal ratios give equal ratios */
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
    uint16_t scale; /* for a pitch: a bit for each note that it may take, from C up; 0 for any frequency */
} rs_sound_binding;

double rs_sound_binding_apply(const rs_sound_binding *binding, double value);

typedef struct rs_stream {
    const char *name;    /* letters, digits, dashes and underscores */
    const char *caption; /* what it tells, in a line without a full stop; safe to print */
    const rs_instrument *instrument;
    rs_sound_binding bindings[RS_SOUND_PARAMETER_COUNT];
    rs_sound_metric placed_by;
    rs_cast cast;
} rs_stream;

typedef struct rs_sound_map {
    const char *name;         /* a shipped map's, or the path as it was given */
    const rs_stream *streams; /* together they have at most RS_VOICE_LIMIT voices */
    size_t stream_count;
    const char *title; /* a line without a full stop; safe to print */
    const rs_gauge *gauges;
    size_t gauge_count;
    struct rs_map_store *store;
} rs_sound_map;

/* Null for one of the sound's own measures. */
const rs_gauge *rs_sound_map_gauge(const rs_sound_map *map, rs_sound_metric metric);

/* Sets the flag of each measure that the streams depend on. */
void rs_sound_map_mark_used(const rs_sound_map *map, bool used[RS_MEASURE_LIMIT]);

/* The names of the shipped maps, the default first. Null after the last. */
const char *rs_sound_map_shipped(size_t index);

/* The text of a shipped map's file. An unknown name is wrong usage. */
const char *rs_sound_map_text(const char *name, rs_error *error);

/* `name` is that of a shipped map, or a path. A name that is neither is wrong usage, and a mistake in the file is
 * told with its line. The pipelines that it names are read and checked too. */
const rs_sound_map *rs_sound_map_open(const char *name, rs_error *error);

/* A map has any number of owners, on any threads. Opening and sharing each make one, who must destroy it; the last
 * frees it. Both accept null. */
const rs_sound_map *rs_sound_map_share(const rs_sound_map *map);
void rs_sound_map_destroy(const rs_sound_map **map);

/* The zero value is every stream of the default map. A copy only borrows the map. */
typedef struct rs_sound_choice {
    const rs_sound_map *map;
    const rs_stream *solo; /* one of the map's */
} rs_sound_choice;

/* Opens a map, which the choice then owns. Either name may be null. An unknown stream is wrong usage, and the message
 * lists the known ones. After a failure the choice is zero. */
bool rs_sound_choose(rs_sound_choice *choice, const char *map, const char *solo, rs_error *error);

/* A copy that owns the map too. */
rs_sound_choice rs_sound_choice_share(rs_sound_choice choice);
void rs_sound_choice_release(rs_sound_choice *choice);

/* The map of just the chosen streams. It borrows from the choice. */
rs_sound_map rs_sound_chosen(rs_sound_choice choice);
