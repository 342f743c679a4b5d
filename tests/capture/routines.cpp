// For -finstrument-functions: routines that nest, recur, throw, and fire far too often.
#include <mpi.h>
#include <unistd.h>

namespace heat
{

class Solver
{
    double total = 0;

  public:
    void cell(int index);
    void step(int rank, double pause);
};

void Solver::cell(int index)
{
    total += index;
}

void Solver::step(int rank, double pause)
{
    for (int index = 0; index < 20000; index++)
        cell(index);
    usleep(static_cast<useconds_t>(rank * pause));
    MPI_Barrier(MPI_COMM_WORLD);
}

int descend(int depth)
{
    if (depth == 0)
        throw depth;
    return descend(depth - 1) + 1;
}

} // namespace heat

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    heat::Solver solver;
    try {
        heat::descend(3);
    } catch (int) {
        for (int step = 0; step < 5; step++)
            solver.step(rank, 40000);
    }
    return MPI_Finalize();
}
