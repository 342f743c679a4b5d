/* A pipeline's graph on a grid: rows flow through layers from left to right, and no link crosses a node. */
#pragma once

#include "reduce/flow/flow.h"

typedef struct rs_layer_place {
    uint32_t layer;
    uint32_t lane;
    uint32_t link_lanes[RS_MOST_INPUTS]; /* in which the link from each input crosses the layers between */
} rs_layer_place;

typedef struct rs_layers {
    RS_ARRAY(rs_layer_place) places; /* for each node */
    uint32_t layer_count;
    uint32_t lane_count;
} rs_layers;

/* Replaces what it held. */
void rs_layers_arrange(rs_layers *layers, const rs_flow *flow);
void rs_layers_release(rs_layers *layers);
