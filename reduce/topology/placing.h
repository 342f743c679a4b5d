/* The ways to lay ranks out in space. */
#pragma once

typedef enum rs_placing {
    RS_PLACING_AUTO, /* the grid if there is one, else by node if there are several, else the graph */
    RS_PLACING_GRID,
    RS_PLACING_NODE,
    RS_PLACING_GRAPH,
    RS_PLACINGS,
} rs_placing;
