/* Finds the thread that another thread of its rank waits for. No trace says so, but the times do. */
#pragma once

#include "reduce/patterns/openmp.h"
#include "reduce/sweep/reader.h"

typedef struct rs_sibling {
    uint32_t location; /* RS_NONE if the state is no such wait */
    rs_time ready;     /* within the state */
} rs_sibling;

/* An OpenMP barrier waits for the last thread to reach it. In a trace without OpenMP, where `roles` is null, a main
 * thread's computing waits, as a join does, for a thread that ends just before it. */
rs_sibling rs_awaited_sibling(const rs_index *index, rs_reader *reader, const rs_openmp_role *roles, uint32_t location,
                              const rs_state_row *state);

static inline bool rs_has_siblings(const rs_index *index, uint32_t location)
{
    return index->ranks[index->locations[location].rank].location_count > 1;
}
