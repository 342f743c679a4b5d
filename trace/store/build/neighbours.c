#include "trace/store/build/neighbours.h"

static int compare_neighbours(const void *left, const void *right)
{
    const rs_neighbour *one = left;
    const rs_neighbour *other = right;
    if (one->communicator != other->communicator)
        return RS_COMPARE(one->communicator, other->communicator);
    return one->rank != other->rank ? RS_COMPARE(one->rank, other->rank) : RS_COMPARE(one->source, other->source);
}

void rs_neighbours_conclude(rs_builder *builder)
{
    for (rs_worker *worker = builder->workers; worker < builder->workers + builder->worker_count; worker++) {
        for (size_t index = 0; index < worker->neighbours.count; index++)
            RS_ARRAY_PUSH(builder->neighbours, worker->neighbours.items[index]);
        RS_ARRAY_RELEASE(worker->neighbours);
    }
    RS_ARRAY_SORT(builder->neighbours, compare_neighbours);
}

static size_t first_from(const rs_builder *builder, rs_neighbour sought)
{
    return RS_ARRAY_BELOW(builder->neighbours, &sought, compare_neighbours);
}

static uint32_t rank_of(const rs_builder *builder, const rs_collective_part *part)
{
    return builder->definitions.locations.items[part->location].rank;
}

const rs_collective_part *rs_neighbours_last(const rs_builder *builder, int64_t communicator,
                                             const rs_collective_part *parts, size_t count,
                                             const rs_collective_part *part, rs_map *by_rank)
{
    if (by_rank->count == 0) {
        *by_rank = RS_MAP_OF(size_t);
        for (size_t place = 0; place < count; place++)
            *(size_t *)rs_map_insert(by_rank, rank_of(builder, &parts[place])) = place;
    }
    rs_neighbour own = {(uint64_t)communicator, rank_of(builder, part)};
    const rs_collective_part *last = NULL;
    for (size_t index = first_from(builder, own); index < builder->neighbours.count; index++) {
        const rs_neighbour *link = &builder->neighbours.items[index];
        if (link->communicator != own.communicator || link->rank != own.rank)
            break;
        const size_t *place = rs_map_find(by_rank, link->source);
        if (place && (!last || parts[*place].entered > last->entered))
            last = &parts[*place];
    }
    return last;
}
