/* Shares out the work of the ranks' main threads evenly, in each stretch between two points that all pass.
 *
 * Where all make equally many calls, those points are the calls. Otherwise they are the calls of each function
 * that all call equally often, and the collectives of all ranks. */
#pragma once

#include "reduce/replay/script.h"

typedef struct rs_balance {
    const rs_script *script;
    double share;
    uint32_t region; /* as in rs_question */
    bool by_calls;
    bool *common;           /* for each region, unless by_calls */
    uint64_t stride;        /* points to a stretch */
    RS_ARRAY(double) means; /* of each stretch */
    bool *relieved;         /* for each actor, whether it gives up its excess; null if all do */
    RS_ARRAY(double) given; /* if not all do: of each stretch, the share of all excess that is given up */
} rs_balance;

/* What becomes of one actor's work in its present stretch. */
typedef struct rs_balanced {
    uint64_t points; /* that it has passed */
    double factor;
    rs_time added; /* where it has none of its own to stretch */
} rs_balanced;

rs_balance rs_balance_of(const rs_script *script, const rs_question *question);
void rs_balance_release(rs_balance *balance);

/* Call it with a null step at the actor's start, and then after each step, with the reader past that. */
void rs_balance_follow(const rs_balance *balance, uint32_t actor, const rs_step *step, rs_script_reader reader,
                       rs_balanced *state);

static inline bool rs_balance_moves(const rs_balance *balance, uint64_t region)
{
    return balance->region == 0 || balance->region == region + 1;
}
