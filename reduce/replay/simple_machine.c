#include "reduce/replay/machine.h"

static rs_time time_to_leave(const rs_simple_machine *self, uint64_t bytes)
{
    double nanoseconds = (double)bytes / self->bytes_a_nanosecond;
    return nanoseconds < (double)RS_TIME_LIMIT ? (rs_time)nanoseconds : RS_TIME_LIMIT;
}

static rs_machine_passage transfer(rs_machine *machine, const rs_machine_message *message)
{
    const rs_simple_machine *self = (const rs_simple_machine *)machine;
    bool eager = message->eager;
    rs_time start = eager ? message->sent : RS_MAX(message->sent + self->latency, message->posted) + self->latency;
    rs_time left = start + time_to_leave(self, message->bytes);
    return (rs_machine_passage){.released = eager ? start : left, .arrived = left + self->latency};
}

static rs_machine_span collective(rs_machine *machine, const rs_machine_meeting *meeting)
{
    const rs_simple_machine *self = (const rs_simple_machine *)machine;
    rs_time total = 0;
    for (uint64_t reached = 1; reached < meeting->members && total <= RS_TIME_LIMIT; reached *= 2)
        total += self->latency + time_to_leave(self, meeting->bytes);
    return (rs_machine_span){total, total};
}

rs_simple_machine rs_simple_machine_of(rs_simple_figures figures)
{
    return (rs_simple_machine){
        .machine = {figures.overhead,
                    {figures.eager_bytes, figures.eager_bytes},
                    .synchronises = true,
                    .transfer = transfer,
                    .collective = collective},
        .latency = figures.latency,
        .bytes_a_nanosecond = figures.bytes_a_second / (double)RS_SECOND,
    };
}
