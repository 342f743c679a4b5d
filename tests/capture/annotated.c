/* Uses the public header, from before MPI_Init on. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

#include "capture/include/rankscape.h"

int main(int argc, char **argv)
{
    int rank;
    int step;
    char name[16];
    rankscape_begin("whole");
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (step = 0; step < 4; step++) {
        rankscape_begin("solve");
        usleep(rank == 1 ? 60000 : 1000);
        rankscape_end("solve");
        sprintf(name, "phase %d", step % 2);
        rankscape_begin(name);
        rankscape_count("residual", 0.5 + step);
        MPI_Barrier(MPI_COMM_WORLD);
        rankscape_end(name);
    }
    rankscape_mark("converged");
    rankscape_end("never begun");
    rankscape_begin(NULL);
    MPI_Finalize();
    rankscape_end("whole");
    puts("done");
    return 0;
}
