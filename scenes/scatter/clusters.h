/* The clusters of the whole run, with their colours and names. They do not follow the window, so a rank keeps its
 * colour while time plays. */
#pragma once

#include "scenes/methods.h"

/* Those beyond the last but one share it. */
enum { RS_SHOWN_CLUSTERS = 6 };

typedef struct rs_cluster {
    uint32_t size;
    uint32_t first_rank;
    bool several; /* clusters are in it */
    char trait[48];
} rs_cluster;

typedef struct rs_clusters {
    uint64_t serial;
    uint32_t count; /* 0 until they are known */
    rs_cluster items[RS_SHOWN_CLUSTERS];
    RS_ARRAY(uint8_t) of; /* for each position */
} rs_clusters;

void rs_clusters_ask(rs_clusters *clusters, const rs_shot *shot);

/* The largest is number 0, and has all ranks until they are known. */
static inline uint32_t rs_cluster_of(const rs_clusters *clusters, uint32_t position)
{
    return clusters->count > 0 ? clusters->of.items[position] : 0;
}

rs_color rs_cluster_color(rs_theme theme, uint32_t cluster);

/* "Rank 5", "4,091 ranks". */
rs_label rs_cluster_name(const rs_cluster *cluster);

/* `culprit` is the rank that has the hot colour, or RS_NONE. It is not counted in its cluster. */
void rs_clusters_extend_legend(const rs_clusters *clusters, const rs_rank_set *ranks, rs_theme theme, uint32_t culprit,
                               rs_legend *legend);
