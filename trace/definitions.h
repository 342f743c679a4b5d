/* What a reader knows before it reads events: regions, counters, ranks and locations. The zero value is empty. */
#pragma once

#include "base/map.h"
#include "base/memory.h"
#include "trace/model.h"
#include "trace/problems.h"

typedef struct rs_region_definition {
    const char *name;
    const char *group; /* "MPI", "OpenMP", "user", ... */
    rs_activity activity;
    rs_code_place place; /* its file may be null */
} rs_region_definition;

typedef struct rs_counter_definition {
    const char *name;
    const char *unit; /* may be empty */
    rs_counter_kind kind;
    rs_counter_timing timing;
} rs_counter_definition;

/* A rank's cell in a grid that the program declared. Of several grids the index keeps the largest. */
typedef struct rs_grid_seat {
    uint64_t communicator;
    rs_grid_shape shape;
    uint32_t rank;
    uint32_t cell;
} rs_grid_seat;

/* A marker that a format keeps apart from the events. It stands on the rank's main thread. */
typedef struct rs_marker_definition {
    rs_time time;
    uint32_t rank; /* RS_NONE for the whole run */
    const char *name;
} rs_marker_definition;

/* These ranks belong to the communicator. */
typedef struct rs_enrolment {
    uint64_t communicator;
    rs_time since;
    rs_rank_run ranks;
} rs_enrolment;

typedef struct rs_communicator_definition {
    uint64_t identity; /* as events give it */
    const char *name;  /* may be empty */
} rs_communicator_definition;

/* The handle of a location that stands in for a rank with none. */
#define RS_NO_HANDLE UINT64_MAX

typedef struct rs_location_definition {
    const char *name; /* "main thread" */
    const char *node; /* the machine that it ran on, or null */
    uint32_t rank;    /* RS_NONE for a stream that is no thread or device: only its times and counters count */
    bool main;        /* the thread that initialised MPI; without one, the rank's first location stands in */
    uint64_t handle;  /* the reader's own, handed back when the location is read */
    uint64_t size;    /* about how much there is to read, in any unit, for progress */
    bool idles;       /* outside its visits, though it is the first of its rank */
} rs_location_definition;

typedef struct rs_definitions {
    uint32_t rank_count; /* a rank without a location gets an empty one */
    rs_run_facts facts;
    uint64_t problems[RS_PROBLEM_COUNT];
    rs_missing_files missing;
    RS_ARRAY(rs_region_definition) regions;
    RS_ARRAY(rs_code_place) sites;
    RS_ARRAY(rs_location_definition) locations;
    RS_ARRAY(rs_counter_definition) counters;
    RS_ARRAY(rs_grid_seat) seats;
    RS_ARRAY(rs_marker_definition) markers;
    RS_ARRAY(rs_communicator_definition) communicators;
    RS_ARRAY(rs_enrolment) enrolments;
    rs_map region_by_name;
    rs_map counter_by_meaning;
    rs_arena texts;
} rs_definitions;

/* The number of the region, which is the same for all that share a name once outer blanks are trimmed. The texts are
 * copied, and the first definition gives the place. A name of an MPI function makes it an MPI region, whatever the
 * reader says. */
uint32_t rs_definitions_region(rs_definitions *definitions, rs_region_definition region);

/* The number of a new call site, from 1. The texts are copied. */
uint32_t rs_definitions_site(rs_definitions *definitions, rs_code_place site);

/* The number of the counter, which is the same for all that are defined alike. The texts are copied. */
uint32_t rs_definitions_counter(rs_definitions *definitions, rs_counter_definition counter);

/* The texts are copied. */
void rs_definitions_location(rs_definitions *definitions, rs_location_definition location);

/* The name is copied. */
void rs_definitions_marker(rs_definitions *definitions, rs_marker_definition marker);

/* The name is copied. A communicator that is not defined is learnt from the events, as are members. */
void rs_definitions_communicator(rs_definitions *definitions, rs_communicator_definition communicator);
void rs_definitions_members(rs_definitions *definitions, uint64_t communicator, rs_rank_run ranks);

/* `name` is within the trace's folder. The reader counts the problem itself. */
void rs_definitions_missing_file(rs_definitions *definitions, const char *name);

/* Makes a rank of every location, and forgets the communicators. Before finishing. */
void rs_definitions_rank_threads(rs_definitions *definitions);

/* Checks the limits, and orders the locations by rank with the main one first. For the store, once a reader is open. */
bool rs_definitions_finish(rs_definitions *definitions, const char *path, rs_error *error);

void rs_definitions_release(rs_definitions *definitions);
