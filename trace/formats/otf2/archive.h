/* An open OTF2 archive, shared by the parts of its reader. Ids are sparse and wide, so they are always keys of maps. */
#pragma once

#include <otf2/otf2.h>

#include "trace/format.h"

/* Ranks of a communicator as ranks of the run. */
typedef struct rs_otf2_group {
    const uint32_t *members;
    uint32_t count;
    bool self;   /* each rank alone */
    bool global; /* events name ranks of the run already */
    bool mpi;    /* or else SHMEM */
} rs_otf2_group;

typedef struct rs_otf2_communicator {
    rs_otf2_group sides[2]; /* the second has members only in an intercommunicator */
} rs_otf2_communicator;

typedef struct rs_otf2_location {
    uint64_t id;
    uint32_t rank;
    bool has_events; /* as its definition says */
} rs_otf2_location;

typedef struct rs_otf2_member {
    uint32_t counter; /* the number in the definitions, or RS_NONE */
    double scale;
} rs_otf2_member;

/* A metric class, or an instance of one. */
typedef struct rs_otf2_metric {
    const rs_otf2_member *members;
    uint32_t count;
    uint32_t rank; /* that it measures; RS_NONE for that of the location that records it */
} rs_otf2_metric;

/* A node of the tree of call paths. */
typedef struct rs_otf2_context {
    OTF2_RegionRef region;
    OTF2_CallingContextRef parent;
} rs_otf2_context;

typedef struct rs_otf2_archive {
    char *anchor;
    char *stem; /* the anchor without its extension: the folder of the locations' files */
    uint64_t event_chunk_size;
    uint64_t ticks_a_second;
    uint64_t first_tick;
    uint32_t rank_count;
    bool ours;                            /* Rankscape wrote it */
    RS_ARRAY(rs_otf2_location) locations; /* by handle */
    rs_map regions;                       /* uint32_t, the number in the definitions */
    rs_map communicators;                 /* rs_otf2_communicator */
    rs_map metrics;                       /* rs_otf2_metric */
    rs_map contexts;                      /* rs_otf2_context */
    rs_map windows;                       /* OTF2_CommRef */
    rs_arena memory;
} rs_otf2_archive;

/* otf2.c. Null if the anchor cannot be read. */
OTF2_Reader *rs_otf2_open_reader(const char *anchor);

/* definitions.c */
bool rs_otf2_read_definitions(rs_otf2_archive *archive, OTF2_Reader *reader, rs_definitions *definitions);

/* records.c */
rs_time rs_otf2_nanoseconds(const rs_otf2_archive *archive, OTF2_TimeStamp time);

/* events.c */
void *rs_otf2_open_cursor(void *trace);
void rs_otf2_close_cursor(void *state);
bool rs_otf2_read_location(void *state, uint64_t handle, rs_event_sink *sink, rs_error *error);

/* files.c. libotf2 does not notice that a file is cut, and decodes whatever its buffer held beyond the end. */
typedef enum rs_otf2_file_state { RS_OTF2_WHOLE, RS_OTF2_CUT, RS_OTF2_MISSING } rs_otf2_file_state;

rs_otf2_file_state rs_otf2_check_file(const char *path);
uint64_t rs_otf2_count_whole_events(const char *path, uint64_t chunk_size);
