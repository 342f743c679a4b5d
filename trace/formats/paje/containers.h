/* The types, values and containers of a Paje file, and which containers are processes. */
#pragma once

#include "trace/formats/paje/header.h"

typedef struct rs_paje_container {
    const char *name;
    uint32_t parent; /* an earlier one, or RS_NONE */
    uint32_t owner;  /* the container that is its process */
    uint64_t process;
    rs_time destroyed;  /* INT64_MAX while it is not */
    uint32_t lane;      /* its first with states, or RS_NONE */
    uint32_t spokesman; /* the first with states in it or below it */
    bool is_process;    /* as its name or its type says */
    bool is_host;
} rs_paje_container;

typedef struct rs_paje_lane {
    uint32_t container;
    uint32_t lane;
} rs_paje_lane;

/* Start with {import}. Records name a thing by its alias or by its name, and may do so before it is defined. */
typedef struct rs_paje_world {
    rs_import *import;
    rs_map types;
    rs_map values;
    rs_map container_numbers;
    RS_ARRAY(rs_paje_container) containers;
    RS_ARRAY(rs_paje_lane) lanes;
} rs_paje_world;

typedef struct rs_paje_type {
    uint64_t identity;
    const char *name;
} rs_paje_type;

rs_paje_world rs_paje_world_for(rs_import *import);
void rs_paje_world_release(rs_paje_world *world);

void rs_paje_define_type(rs_paje_world *world, const rs_paje_record *record);
void rs_paje_define_value(rs_paje_world *world, const rs_paje_record *record);
void rs_paje_create(rs_paje_world *world, const rs_paje_record *record);

rs_paje_type rs_paje_type_of(rs_paje_world *world, const char *reference);
const char *rs_paje_value_of(const rs_paje_world *world, rs_paje_type type, const char *reference);
uint32_t rs_paje_container_of(rs_paje_world *world, const char *reference);

/* A container has a lane for each type of state, and with a null type one for all else. */
uint32_t rs_paje_lane_of(rs_paje_world *world, uint32_t container, const rs_paje_type *type);

/* Where a link that ends at the container arrives. RS_NONE if nothing in it has states. */
uint32_t rs_paje_link_lane(const rs_paje_world *world, uint32_t container);

/* Open states end with their container, or with the trace. */
void rs_paje_end_lanes(rs_paje_world *world, rs_time end);
