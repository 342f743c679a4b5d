/* The global definitions as they were read, before their references are resolved. The user data of their callbacks. */
#pragma once

#include "trace/formats/otf2/archive.h"

typedef struct rs_otf2_dimension {
    uint32_t size;
    bool periodic;
} rs_otf2_dimension;

typedef struct rs_otf2_topology {
    OTF2_CommRef communicator;
    uint32_t count;
    OTF2_CartDimensionRef dimensions[RS_GRID_DIMENSIONS];
} rs_otf2_topology;

typedef struct rs_otf2_collected {
    rs_otf2_archive *archive;
    rs_arena memory;
    rs_map strings; /* const char * */
    rs_map nodes;
    rs_map processes;
    rs_map groups; /* rs_otf2_group */
    RS_ARRAY(uint64_t) process_ids;
    RS_ARRAY(uint64_t) world; /* the location of each rank that initialised MPI */
    RS_ARRAY(struct rs_otf2_found_region) regions;
    RS_ARRAY(struct rs_otf2_found_location) locations;
    RS_ARRAY(struct rs_otf2_found_communicator) communicators;

    RS_ARRAY(struct rs_otf2_found_member) members;
    RS_ARRAY(struct rs_otf2_found_class) classes;
    RS_ARRAY(struct rs_otf2_found_instance) instances;

    rs_map dimensions; /* rs_otf2_dimension */
    rs_map topologies; /* rs_otf2_topology */
    RS_ARRAY(struct rs_otf2_found_coordinates) coordinates;
} rs_otf2_collected;

static inline const char *rs_otf2_string(const rs_otf2_collected *all, OTF2_StringRef id)
{
    const char *const *text = rs_map_find(&all->strings, id);
    return text ? *text : "";
}

/* definitions.c. RS_NONE unless the scope is a location or a group of them that belongs to a rank. */
uint32_t rs_otf2_rank_of_scope(const rs_otf2_collected *all, OTF2_MetricScope kind, uint64_t id);

/* metrics.c and grids.c. Each sets its callbacks, and resolves what they found once ranks and communicators are. */
void rs_otf2_collect_metrics(OTF2_GlobalDefReaderCallbacks *callbacks);
void rs_otf2_resolve_metrics(const rs_otf2_collected *all, rs_definitions *definitions);
void rs_otf2_collect_grids(OTF2_GlobalDefReaderCallbacks *callbacks);
void rs_otf2_resolve_grids(const rs_otf2_collected *all, rs_definitions *definitions);

/* markers.c, once ranks are resolved. An archive need not have markers. */
void rs_otf2_read_markers(const rs_otf2_collected *all, OTF2_Reader *reader, rs_definitions *definitions);
