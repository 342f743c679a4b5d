/* The model `measured`: times from tables by size. They include the calls' own time, so the machine has no overhead. */
#include <math.h>

#include "reduce/machines/description.h"

/* A network's tables, and how far the user has moved its figures from those of the file. */
typedef struct shifted_network {
    const rs_network *network;
    double latency;            /* nanoseconds more */
    double nanoseconds_a_byte; /* more */
} shifted_network;

typedef struct measured {
    rs_machine machine;
    const rs_algorithm *algorithms;
    shifted_network networks[RS_NETWORKS];
} measured;

/* A long message has a request and an answer before it. */
enum { RENDEZVOUS_FLIGHTS = 3 };

/* Linear between rows, level before the first, and beyond the last at its cost for a byte. The table has a row. */
static rs_timing_row timing_at(const rs_timing_table *table, uint64_t bytes)
{
    const rs_timing_row *rows = table->rows.items;
    size_t low = 0;
    size_t high = table->rows.count - 1;
    if (bytes <= rows[low].bytes)
        return rows[low];
    rs_timing_row found = {bytes};
    if (bytes >= rows[high].bytes) {
        double growth = high > 0 ? (double)bytes / (double)rows[high].bytes : 1;
        for (size_t timing = 0; timing < RS_TIMINGS; timing++)
            found.nanoseconds[timing] = rows[high].nanoseconds[timing] * growth;
        return found;
    }
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(rows[middle].bytes <= bytes ? &low : &high) = middle;
    }
    double share = (double)(bytes - rows[low].bytes) / (double)(rows[high].bytes - rows[low].bytes);
    for (size_t timing = 0; timing < RS_TIMINGS; timing++) {
        double from = rows[low].nanoseconds[timing];
        found.nanoseconds[timing] = from + share * (rows[high].nanoseconds[timing] - from);
    }
    return found;
}

static rs_timing_row timing_of(const shifted_network *shifted, uint64_t bytes)
{
    rs_timing_row row = timing_at(&shifted->network->messages, bytes);
    double flights = bytes <= shifted->network->figures.eager_bytes ? 1 : RENDEZVOUS_FLIGHTS;
    double more = flights * shifted->latency + (double)bytes * shifted->nanoseconds_a_byte;
    double *times = row.nanoseconds;
    times[RS_TIMING_ONE_WAY] = RS_MAX(times[RS_TIMING_ONE_WAY] + more, 0);
    times[RS_TIMING_EXCHANGE] = RS_MAX(times[RS_TIMING_EXCHANGE] + more, 0);
    times[RS_TIMING_SEND] = RS_MIN(times[RS_TIMING_SEND], times[RS_TIMING_ONE_WAY]);
    return row;
}

/* What an exchange costs even when computing hides the wait is the processor's own work. Of a long message, the
 * sender's share is what an exchange takes beyond one way. */
static rs_machine_passage transfer(rs_machine *machine, const rs_machine_message *message)
{
    const measured *self = (const measured *)machine;
    const shifted_network *shifted = &self->networks[rs_machine_crosses(machine, message->sender, message->receiver)];
    rs_timing_row row = timing_of(shifted, message->bytes);
    rs_time one_way = rs_model_time(row.nanoseconds[RS_TIMING_ONE_WAY]);
    rs_time exchange = rs_model_time(row.nanoseconds[RS_TIMING_EXCHANGE]);
    rs_time work = RS_MIN(rs_model_time(row.nanoseconds[RS_TIMING_OVERLAPPED]), exchange);
    if (message->eager) {
        rs_time send = rs_model_time(row.nanoseconds[RS_TIMING_SEND]);
        return (rs_machine_passage){message->sent + send, message->sent + one_way,
                                    .receiver_work = RS_CLAMP(work - send, 0, one_way)};
    }
    rs_time end = RS_MAX(message->sent, message->posted) + one_way;
    rs_time sending = RS_CLAMP(exchange - one_way, 0, one_way);
    return (rs_machine_passage){end, end, sending, RS_CLAMP(work - sending, sending, one_way)};
}

static double time_round(const void *context, rs_round_kind kind, uint64_t bytes)
{
    rs_timing_row row = timing_of(context, bytes);
    if (kind == RS_ROUND_EXCHANGE)
        return RS_MAX(row.nanoseconds[RS_TIMING_EXCHANGE], row.nanoseconds[RS_TIMING_ONE_WAY]);
    return row.nanoseconds[kind == RS_ROUND_ISSUE ? RS_TIMING_SEND : RS_TIMING_ONE_WAY];
}

/* The algorithm's rounds, corrected by how far they are off for the collective that was measured. */
static rs_machine_span collective(rs_machine *machine, const rs_machine_meeting *meeting)
{
    const measured *self = (const measured *)machine;
    const shifted_network *shifted = &self->networks[meeting->one_node ? RS_WITHIN : RS_BETWEEN];
    rs_collective_task task = rs_collective_task_of(meeting);
    rs_collective_cost cost =
        rs_collective_cost_of(task, self->algorithms[task.operation], (rs_round_timer){time_round, shifted});
    const rs_timing_table *table = &shifted->network->collectives[task.operation];
    if (table->rows.count == 0)
        return rs_span_of_cost(cost);

    rs_collective_task sample = {task.operation, .members = table->members, .bytes = task.bytes};
    rs_round_timer unshifted = {time_round, &(shifted_network){shifted->network}};
    double expected = rs_collective_cost_of(sample, RS_ALGORITHM_AUTO, unshifted).whole;
    double correction = expected > 0 ? timing_at(table, task.bytes).nanoseconds[0] / expected : 1;
    return rs_span_of_cost((rs_collective_cost){round(cost.whole * correction), round(cost.part * correction)});
}

rs_machine *rs_measured_create(const rs_machine_file *file, const rs_simple_figures figures[RS_NETWORKS])
{
    measured *self = RS_NEW(measured, 1);
    *self = (measured){{.transfer = transfer, .collective = collective}, file->algorithms};
    for (size_t index = 0; index < RS_NETWORKS; index++) {
        const rs_simple_figures *own = &file->networks[index]->figures;
        self->machine.eager_bytes[index] = figures[index].eager_bytes;
        self->networks[index] = (shifted_network){
            file->networks[index],
            (double)(figures[index].latency - own->latency),
            (double)RS_SECOND / figures[index].bytes_a_second - (double)RS_SECOND / own->bytes_a_second,
        };
    }
    return &self->machine;
}
