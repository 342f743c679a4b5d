#include "capture/mpi/topology.h"

typedef struct survey {
    rs_caller *caller;
    MPI_Comm comm;
    rs_communicator *communicator;
    uint64_t identity;
} survey;

static void add_sources(const survey *self, const int *ranks, int count)
{
    for (int index = 0; index < count && !self->caller->pen.final; index++) {
        uint32_t source = rs_members_rank(&self->communicator->local, ranks[index]);
        if (source != RS_NONE)
            RS_PEN_NUMBERS(&self->caller->pen, RS_LOG_NEIGHBOUR, self->identity, source + 1);
    }
}

static void survey_grid(const survey *self)
{
    int dimensions = 0;
    rs_library.Cartdim_get(self->comm, &dimensions);
    self->communicator->destination_count = 2 * dimensions;
    for (int dimension = 0; dimension < dimensions; dimension++) {
        int sides[2];
        rs_library.Cart_shift(self->comm, dimension, 1, &sides[0], &sides[1]);
        add_sources(self, sides, 2);
        for (int side = 0; side < 2 && 2 * dimension + side < 64; side++)
            self->communicator->null_destinations |= (uint64_t)(sides[side] == MPI_PROC_NULL) << (2 * dimension + side);
    }
}

static void survey_graph(const survey *self)
{
    int rank = (int)self->communicator->rank;
    int count = 0;
    rs_library.Graph_neighbors_count(self->comm, rank, &count);
    int *ranks = rs_caller_allocate(self->caller, NULL, (size_t)count * sizeof *ranks);
    if (!ranks)
        return;
    rs_library.Graph_neighbors(self->comm, rank, count, ranks);
    add_sources(self, ranks, count);
    self->communicator->destination_count = count;
    free(ranks);
}

static void survey_distributed_graph(const survey *self)
{
    int in = 0;
    int out = 0;
    int weighted;
    rs_library.Dist_graph_neighbors_count(self->comm, &in, &out, &weighted);
    int *sources = rs_caller_allocate(self->caller, NULL, 2 * (size_t)(in + out) * sizeof *sources);
    if (!sources)
        return;
    int *weights = sources + in + out;
    rs_library.Dist_graph_neighbors(self->comm, in, sources, weights, out, sources + in, weights + in);
    add_sources(self, sources, in);
    self->communicator->destination_count = out;
    free(sources);
}

void rs_topology_declare(rs_caller *caller, MPI_Comm comm, rs_communicator *communicator, uint64_t identity)
{
    survey self = {caller, comm, communicator, identity};
    int kind = MPI_UNDEFINED;
    rs_library.Topo_test(comm, &kind);
    if (kind == MPI_CART)
        survey_grid(&self);
    else if (kind == MPI_GRAPH)
        survey_graph(&self);
    else if (kind == MPI_DIST_GRAPH)
        survey_distributed_graph(&self);
}
