/* The fixes that a replay can try, each with the words that say what it assumes. */
#pragma once

#include "reduce/findings/diagnosis.h"

/* The ranks give what they have above the mean to those below it. RS_NONE stands for all work. */
rs_remedy rs_remedy_balance(rs_rank_list ranks, uint32_t region);

/* Nobody waits for the ranks in that way. */
rs_remedy rs_remedy_overlap(rs_rank_list ranks, rs_wait_kind kind);

/* The regions that pass the test take no time of their own. */
rs_remedy rs_remedy_free(rs_diagnosis *diagnosis, bool (*test)(rs_region region), const char *condition);
