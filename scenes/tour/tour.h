/* A tour: viewing states with captions, and the picture at any second of going through them.
 *
 * Each stop is travelled to from the one before, and then stayed at. A bookmark is one stop. */
#pragma once

#include "scenes/scene.h"

typedef struct rs_stop {
    rs_view view;        /* on arrival. If it is playing, it plays throughout the stay */
    const char *title;   /* printable UTF-8; may be empty */
    const char *caption; /* likewise */
    double seconds;      /* of the stay; 0 for as long as its words take to read */
    double travel;       /* seconds of the way there; 0 for as long as its distance needs */
    bool still;          /* no slow drift during the stay */
} rs_stop;

typedef struct rs_tour {
    RS_ARRAY(rs_stop) stops;
    rs_arena texts;
} rs_tour;

/* Copies the texts, which may be null or any bytes. */
void rs_tour_add(rs_tour *tour, const rs_stop *stop);
void rs_tour_release(rs_tour *tour);

double rs_stop_seconds(const rs_stop *stop);

/* The second at which the stay at a stop begins. */
double rs_tour_arrival(const rs_tour *tour, size_t stop);
double rs_tour_seconds(const rs_tour *tour);

typedef struct rs_tour_sight {
    /* Its camera is at its goal. Its playback says what is to be heard: it plays only during a stay. */
    rs_view view;
    rs_narration narration; /* for rs_frame; it points into the tour */
    size_t stop;            /* that is travelled to or stayed at */
    bool travelling;
} rs_tour_sight;

/* A pure function of a tour with at least one stop. Before the start and after the end, time stands still. */
rs_tour_sight rs_tour_at(const rs_tour *tour, double second);

/* The way to `arrival` from any other sight, `share` of its time gone. */
rs_tour_sight rs_tour_between(const rs_tour_sight *departure, const rs_tour_sight *arrival, double share);
