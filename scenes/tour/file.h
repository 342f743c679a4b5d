/* Tours and bookmarks as INI files: a version, and then a [stop] for each. docs/tours.md lists the keys. */
#pragma once

#include "base/settings.h"
#include "scenes/tour/tour.h"

enum { RS_TOUR_VERSION = 1 };

#define RS_STOP_HEADING "stop"

/* The trace that a file is read for or written from. It need not be the one that the file was made on: times and ranks
 * that it lacks are brought within it, and a selection or a counter that it lacks is dropped. */
typedef struct rs_tour_ground {
    rs_source *source;
    const rs_rank_set *ranks;
    rs_view
        first; /* gives the bounds and the theme, and the scene, speed, filter and order that a stop leaves unsaid */
    rs_arena *bindings; /* must outlive every view that is taken from the tour, and every asker that saw one */
} rs_tour_ground;

/* Of a stop that says nothing. */
rs_view rs_ground_view(const rs_tour_ground *ground);

/* Reads a time of the ground's trace. `init` and `finalize` are its ends if it has no such calls. */
bool rs_ground_time(const rs_tour_ground *ground, const char *text, rs_time *time);

/* True for a counter that the trace does not have. */
bool rs_ground_lacks(const rs_tour_ground *ground, const rs_binding *binding);

/* Finds every mistake, which takes no trace. */
bool rs_tour_check(const rs_settings *file, rs_error *error);
bool rs_stop_check(const rs_stanza *section, rs_error *error);
bool rs_stop_has_key(const char *key);

/* These add to the tour, which must be released either way. */
bool rs_tour_read(rs_tour *tour, const rs_settings *file, const rs_tour_ground *ground, rs_error *error);
bool rs_stop_read(rs_tour *tour, const rs_stanza *section, const rs_tour_ground *ground, rs_error *error);

/* One section, with its heading. */
void rs_stop_write(FILE *stream, const rs_stop *stop, const rs_tour_ground *ground);

/* A line whose value reads back as the text, which is printable. Nothing for an empty one. */
void rs_prose_write(FILE *stream, const char *key, const char *text);
