/* The phrases that findings are made of. They last as long as the diagnosis. */
#pragma once

#include "reduce/findings/diagnosis.h"

#define RS_WORDS(diagnosis, ...) rs_arena_format(&(diagnosis)->arena, __VA_ARGS__)

/* "rank 3", "ranks 3 and 7", "ranks 3, 7, 9 and 12 more"; with `capital`, "Rank 3". */
const char *rs_words_ranks(rs_diagnosis *diagnosis, rs_rank_list ranks, bool capital);

/* The first word for one rank, and the second for several. */
const char *rs_words_agree(rs_rank_list ranks, const char *one, const char *several);

/* "`solve`", shortened if it is long. */
const char *rs_words_name(rs_diagnosis *diagnosis, const char *name);
const char *rs_words_region(rs_diagnosis *diagnosis, uint32_t region);

/* "in `solve`", or "between MPI calls" for the unnamed region. RS_NONE stands for the minor regions. */
const char *rs_words_place(rs_diagnosis *diagnosis, uint32_t region);

/* "12.3 s, 31% of all rank time". `between` stands before the comma. */
const char *rs_words_cost(rs_diagnosis *diagnosis, double cost, const char *between);

/* "48% longer than", "3.5 times as long as". */
const char *rs_words_longer(rs_diagnosis *diagnosis, double time, double usual);

/* "The other ranks wait 12.3 s for it, 31% of all rank time." */
const char *rs_words_waiting(rs_diagnosis *diagnosis, const rs_finding *finding);
