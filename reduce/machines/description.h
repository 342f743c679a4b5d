/* What a machine file holds, for its reader, its writer and the models. */
#pragma once

#include "base/settings.h"
#include "reduce/machines/machines.h"
#include "reduce/machines/simple.h"

enum { RS_MACHINE_VERSION = 1 };

#define RS_MODEL_WORDS "simple|contention|measured"
typedef enum rs_model { RS_MODEL_SIMPLE, RS_MODEL_CONTENTION, RS_MODEL_MEASURED } rs_model;

#define RS_PLACEMENT_WORDS "recorded|block|cyclic|random"
typedef enum rs_placement {
    RS_PLACEMENT_RECORDED,
    RS_PLACEMENT_BLOCK,
    RS_PLACEMENT_CYCLIC,
    RS_PLACEMENT_RANDOM
} rs_placement;

/* The times of a table of messages. That of a collective has only the first. */
enum { RS_TIMING_ONE_WAY, RS_TIMING_SEND, RS_TIMING_EXCHANGE, RS_TIMING_OVERLAPPED, RS_TIMINGS };

typedef struct rs_timing_row {
    uint64_t bytes;
    double nanoseconds[RS_TIMINGS];
} rs_timing_row;

typedef struct rs_timing_table {
    RS_ARRAY(rs_timing_row) rows; /* by rising size */
    uint32_t members;             /* of the collective that was measured */
} rs_timing_table;

typedef struct rs_network {
    rs_simple_figures figures;
    rs_timing_table messages;
    rs_timing_table collectives[RS_OPERATION_COUNT];
} rs_network;

void rs_network_release(rs_network *network);

/* "within" or "between". */
const char *rs_network_name(size_t network);

typedef struct rs_layout {
    rs_placement placement;
    uint32_t ranks_a_node; /* 0: as many as the fullest recorded node has */
    uint64_t seed;
} rs_layout;

struct rs_machine_file {
    rs_settings settings;
    const char *title;
    bool nominal;
    rs_model model;
    rs_layout layout;
    double speed;
    bool synchronises;
    bool frees_calls;
    uint32_t links; /* of a node in each direction; 0 for no limit */
    uint32_t buses; /* 0 for no limit */
    rs_algorithm algorithms[RS_OPERATION_COUNT];
    rs_network described[RS_NETWORKS];
    const rs_network *networks[RS_NETWORKS]; /* both the same if the file describes only one */
};

/* Fails unless the file has the figures that the model needs. */
bool rs_machine_file_serves(const rs_machine_file *file, rs_model model, rs_error *error);

/* The node of each actor, to be freed, and how many nodes there are. */
uint32_t *rs_layout_place(rs_layout layout, const rs_machine_cast *cast, uint32_t *node_count);

/* Each makes a model's own struct, to be released and freed. `figures` are the file's, with the user's changes. */
rs_machine *rs_contention_create(const rs_machine_file *file, const rs_simple_figures figures[RS_NETWORKS],
                                 uint32_t node_count);
rs_machine *rs_measured_create(const rs_machine_file *file, const rs_simple_figures figures[RS_NETWORKS]);
