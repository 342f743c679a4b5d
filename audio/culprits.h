/* Finds the few places that waiting comes from, among any number of ranks and in constant space. */
#pragma once

#include "audio/metric.h"

enum { RS_SUSPECT_GROUPS = 32, RS_SUSPECTS_A_GROUP = 6 };

typedef enum rs_half { RS_EARLIER, RS_LATER, RS_HALVES } rs_half;

typedef struct rs_suspect {
    uint32_t rank;
    double amounts[RS_HALVES];
} rs_suspect;

/* The worst ranks of each row of a grid, over two halves of a stretch of time. Start with the zero value. */
typedef struct rs_suspects {
    rs_suspect groups[RS_SUSPECT_GROUPS][RS_SUSPECTS_A_GROUP];
} rs_suspects;

void rs_suspects_blame(rs_suspects *suspects, uint32_t row, uint32_t rank, rs_half half, double amount);

/* The hot spots, the worst first. One is a run of close neighbours, and stands at the worst of them. `ranks` are those
 * of the grid, and the zones are among the `chosen`. */
void rs_suspects_gather(const rs_suspects *suspects, const rs_rank_set *ranks, const rs_rank_set *chosen,
                        rs_zone zones[RS_ZONES]);

/* From 0, where both halves blame the same ranks, to 1, where they blame none in common. */
double rs_suspects_travel(const rs_suspects *suspects);
