/* Logical time, in a forward sweep: each communication gets the earliest step that its dependencies allow.
 *
 * A send is one step after what its location did before, and a receive is also after its send. The sends of one call
 * are one step, as are its receives. The members of a collective that needs everyone share a step. Ranks that run the
 * same code then do the same thing at the same step, however far apart in time. */
#pragma once

#include "reduce/module.h"
#include "reduce/sweep/step_kind.h"

typedef struct rs_step {
    uint32_t location;
    uint32_t region; /* of the call */
    rs_step_kind kind;
    uint64_t number;  /* from 1 */
    rs_time time;     /* sent, received, or entered */
    rs_time lateness; /* after the earliest of any location at this step, or the wait for its message if longer */
    rs_time added;    /* the part of that which it did not inherit, from its step before or from a sender */
} rs_step;

typedef bool rs_step_sink(void *context, const rs_step *step, rs_error *error);

/* Numbers the steps of all ranks from the start of the job's window. Each location's come in order. */
bool rs_number_steps(const rs_reduction *job, rs_step_sink *sink, void *context, rs_error *error);
