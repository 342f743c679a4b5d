/* The model `simple`: networks without contention. Bytes take their size over the bandwidth to leave, and the latency
 * to arrive. Before a long message a request goes to the receiver, and an answer comes back once the receive is posted.
 */
#pragma once

#include "reduce/machines/algorithms.h"

/* The two networks of a machine, as rs_machine_crosses tells them apart. */
enum { RS_WITHIN, RS_BETWEEN, RS_NETWORKS };

typedef struct rs_simple_figures {
    rs_time latency;
    rs_time overhead;
    double bytes_a_second; /* above zero; may be infinite */
    uint64_t eager_bytes;
} rs_simple_figures;

typedef struct rs_simple_network {
    rs_time latency;
    rs_time surcharge; /* by which its overhead passes the machine's, which is the lesser of the two networks' */
    double bytes_a_nanosecond;
} rs_simple_network;

typedef struct rs_simple_machine {
    rs_machine machine;
    rs_simple_network networks[RS_NETWORKS];
    rs_algorithm algorithms[RS_OPERATION_COUNT];
} rs_simple_machine;

rs_simple_machine rs_simple_machine_between(const rs_simple_figures networks[RS_NETWORKS],
                                            const rs_algorithm algorithms[RS_OPERATION_COUNT]);

/* All ranks are equally far apart, and every collective is `logarithmic` and synchronises. */
rs_simple_machine rs_simple_machine_of(rs_simple_figures figures);

/* The parts of the model on which `contention` builds. */

static inline rs_time rs_simple_time_to_leave(const rs_simple_network *network, uint64_t bytes)
{
    return rs_model_time((double)bytes / network->bytes_a_nanosecond);
}

/* When the bytes could begin to leave. */
static inline rs_time rs_simple_start(const rs_simple_network *network, const rs_machine_message *message)
{
    rs_time sent = message->sent + network->surcharge;
    return message->eager ? sent : RS_MAX(sent + network->latency, message->posted) + network->latency;
}

/* `left` is when the last byte has left. */
static inline rs_machine_passage rs_simple_passage(const rs_simple_network *network, const rs_machine_message *message,
                                                   rs_time left)
{
    return (rs_machine_passage){
        .released = message->eager ? message->sent + network->surcharge : left,
        .arrived = left + network->latency + network->surcharge,
        .receiver_work = network->surcharge,
    };
}

/* A round in which every member sends takes its bytes `crowding` times as long. */
rs_machine_span rs_simple_span(const rs_simple_machine *machine, const rs_machine_meeting *meeting, uint32_t crowding);
