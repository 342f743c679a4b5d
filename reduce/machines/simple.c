#include "reduce/machines/simple.h"

static rs_machine_passage transfer(rs_machine *machine, const rs_machine_message *message)
{
    const rs_simple_machine *self = (const rs_simple_machine *)machine;
    const rs_simple_network *network = &self->networks[rs_machine_crosses(machine, message->sender, message->receiver)];
    rs_time left = rs_simple_start(network, message) + rs_simple_time_to_leave(network, message->bytes);
    return rs_simple_passage(network, message, left);
}

typedef struct crowded_network {
    const rs_simple_network *network;
    uint32_t crowding;
    bool rooted;
} crowded_network;

static double time_round(const void *context, rs_round_kind kind, uint64_t bytes)
{
    const crowded_network *crowded = context;
    double leaving = (double)rs_simple_time_to_leave(crowded->network, bytes);
    if (kind == RS_ROUND_EXCHANGE || !crowded->rooted)
        leaving *= crowded->crowding;
    return kind == RS_ROUND_ISSUE ? leaving : leaving + (double)crowded->network->latency;
}

rs_machine_span rs_simple_span(const rs_simple_machine *machine, const rs_machine_meeting *meeting, uint32_t crowding)
{
    crowded_network crowded = {
        &machine->networks[meeting->one_node ? RS_WITHIN : RS_BETWEEN],
        crowding,
        .rooted = meeting->kind == RS_COLLECTIVE_ONE_TO_ALL || meeting->kind == RS_COLLECTIVE_ALL_TO_ONE,
    };
    rs_collective_task task = rs_collective_task_of(meeting);
    rs_collective_cost cost =
        rs_collective_cost_of(task, machine->algorithms[task.operation], (rs_round_timer){time_round, &crowded});
    cost.whole += (double)crowded.network->surcharge;
    cost.part += (double)crowded.network->surcharge;
    return rs_span_of_cost(cost);
}

static rs_machine_span collective(rs_machine *machine, const rs_machine_meeting *meeting)
{
    return rs_simple_span((const rs_simple_machine *)machine, meeting, 1);
}

rs_simple_machine rs_simple_machine_between(const rs_simple_figures networks[RS_NETWORKS],
                                            const rs_algorithm algorithms[RS_OPERATION_COUNT])
{
    rs_time overhead = RS_MIN(networks[RS_WITHIN].overhead, networks[RS_BETWEEN].overhead);
    rs_simple_machine self = {.machine = {.overhead = overhead, .transfer = transfer, .collective = collective}};
    for (size_t index = 0; index < RS_NETWORKS; index++) {
        const rs_simple_figures *figures = &networks[index];
        self.machine.eager_bytes[index] = figures->eager_bytes;
        self.networks[index] = (rs_simple_network){figures->latency, figures->overhead - overhead,
                                                   figures->bytes_a_second / (double)RS_SECOND};
    }
    for (size_t operation = 0; operation < RS_OPERATION_COUNT; operation++)
        self.algorithms[operation] = algorithms[operation];
    return self;
}

rs_simple_machine rs_simple_machine_of(rs_simple_figures figures)
{
    rs_algorithm algorithms[RS_OPERATION_COUNT];
    for (size_t operation = 0; operation < RS_OPERATION_COUNT; operation++)
        algorithms[operation] = RS_ALGORITHM_LOGARITHMIC;
    rs_simple_machine self = rs_simple_machine_between((rs_simple_figures[]){figures, figures}, algorithms);
    self.machine.synchronises = true;
    return self;
}
