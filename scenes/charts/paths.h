/* The table of the module `calltree` as a tree, for the charts that draw it. */
#pragma once

#include "scenes/charts/chart.h"

/* Times are seconds, summed over all threads. */
typedef struct rs_call_path {
    const char *name; /* of its last region; any bytes */
    uint32_t region;
    uint32_t depth;
    uint32_t caller; /* RS_NONE at the top */
    uint32_t end;    /* the paths through it follow it, up to this one */
    uint32_t key;    /* stays the same in any window and under any filter */
    uint64_t calls;
    double inclusive;   /* 0 where the filter has dropped it */
    double weight;      /* its inclusive time, or the weight of its callees if that is more */
    double waiting;     /* with its callees' */
    double own_waiting; /* without */
} rs_call_path;

typedef struct rs_call_paths {
    const rs_table *table;        /* for the present picture */
    RS_ARRAY(rs_call_path) items; /* one for each of its rows */
    double weight;                /* of all */
    double waiting;
    uint64_t serial; /* of the answer */
    bool truncated;
} rs_call_paths;

/* Asks for the table, as `tabulate` does. It reads each answer once. */
const rs_table *rs_call_paths_ask(rs_call_paths *paths, rs_plot *plot);
void rs_call_paths_release(rs_call_paths *paths);

/* The key, for an option. */
rs_label rs_call_path_key(const rs_call_path *path);

/* Lists a figure with the path's values, whose click highlights its region. The item is the path's number. */
rs_figure *rs_call_paths_figure(const rs_call_paths *paths, uint32_t number, rs_plot *plot, rs_box box);

/* If there are more paths than the table holds, says so in a line that is cut off the area's bottom. */
void rs_call_paths_warn(const rs_call_paths *paths, rs_plot *plot, rs_box *area);

/* Computing, MPI and waiting. It fits an rs_chart. */
void rs_call_paths_legend(const void *unused, const rs_view *view, rs_legend *legend);
