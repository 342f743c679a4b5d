#include "trace/store/build/edges.h"

#include "trace/store/build/census.h"

rs_time rs_edges_first(const rs_builder *builder)
{
    rs_time first = INT64_MAX;
    for (unsigned worker = 0; worker < builder->worker_count; worker++)
        first = RS_MIN(first, builder->workers[worker].tally.covered.to);
    return first;
}

void rs_edge_emit_delay(rs_worker *worker, rs_wait_kind kind, int64_t location, rs_blocked_call call, int64_t rank)
{
    if (rank >= worker->builder->definitions.rank_count)
        return;
    rs_edge edge = worker->builder->edges[rank];
    if (edge.exists && edge.time <= call.to && edge.location != location)
        rs_worker_emit_delay(worker, kind, location, call, edge.time, edge.location);
}

uint32_t rs_edges_last_absent(const rs_builder *builder, int64_t communicator, const rs_collective_part *parts,
                              size_t count)
{
    int64_t number = rs_census_number(builder, communicator);
    if (number < 0)
        return RS_NONE;
    rs_map present = RS_MAP_OF(bool);
    for (size_t place = 0; place < count; place++)
        rs_map_insert(&present, builder->definitions.locations.items[parts[place].location].rank);
    const rs_communicator_record *record = &builder->communicators.items[number].record;
    const rs_edge *edges = builder->edges;
    uint32_t last = RS_NONE;
    for (size_t index = 0; index < record->run_count; index++) {
        rs_rank_run run = builder->members.items[record->first_run + index];
        for (uint32_t rank = run.first; rank < run.first + run.count; rank++)
            if (edges[rank].exists && (last == RS_NONE || edges[rank].time > edges[last].time) &&
                !rs_map_find(&present, rank))
                last = rank;
    }
    rs_map_release(&present);
    return last;
}
