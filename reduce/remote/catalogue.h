/* All of a trace that is not events. It travels once, so that a frame can name things without asking. */
#pragma once

#include "reduce/remote/codec.h"

typedef struct rs_catalogue {
    uint64_t identity; /* changes when the trace does */
    rs_summary summary;
    RS_ARRAY(rs_region) regions;
    RS_ARRAY(rs_code_place) places;
    RS_ARRAY(rs_location) locations;
    RS_ARRAY(rs_rank) ranks;
    RS_ARRAY(rs_communicator_facts) communicators;
    rs_arena arena;
} rs_catalogue;

struct rs_index;

/* The index must outlive it. */
rs_catalogue rs_catalogue_of(const struct rs_index *index);

/* A reader needs no trace. What it accepts has as many of each thing as its summary says, and at least one rank. */
void rs_code_catalogue(rs_codec *codec, rs_catalogue *catalogue);

/* These accept any number, since answers name them: one that is out of range gives the first, or an empty one. */
rs_region rs_catalogue_region(const rs_catalogue *catalogue, uint32_t region);
rs_code_place rs_catalogue_place(const rs_catalogue *catalogue, uint32_t place);
rs_location rs_catalogue_location(const rs_catalogue *catalogue, uint32_t location);
rs_rank rs_catalogue_rank(const rs_catalogue *catalogue, uint32_t rank);
rs_communicator_facts rs_catalogue_communicator(const rs_catalogue *catalogue, uint32_t communicator);

void rs_catalogue_release(rs_catalogue *catalogue);
