/* Turns the links of a Paje file into messages, each end within the call that made it. */
#pragma once

#include "trace/formats/paje/containers.h"
#include "trace/import/halves.h"

typedef struct rs_paje_links {
    rs_paje_world *world;
    bool simgrid;
    bool internals;                      /* SimGrid also drew what its own MPI does */
    RS_ARRAY(struct rs_paje_call) calls; /* by lane */
    rs_halves halves;
    rs_halves exchanges; /* those of SimGrid's MPI_Sendrecv, until it is known how they name their peers */
    rs_halves leftovers; /* SimGrid's that found no other half with their tag */
    rs_map echoes;
    int64_t *balances;
} rs_paje_links;

/* `head` is how the file begins. */
rs_paje_links rs_paje_links_for(rs_paje_world *world, const char *head);

/* Call before each change of a lane's state, with the region that it enters or RS_NONE. */
void rs_paje_note_state(rs_paje_links *links, uint32_t lane, rs_time time, uint32_t region);

void rs_paje_take_link(rs_paje_links *links, const rs_paje_record *record, rs_time time);

/* Releases the links, and if `wanted` first makes the messages. */
bool rs_paje_finish_links(rs_paje_links *links, bool wanted, rs_error *error);
