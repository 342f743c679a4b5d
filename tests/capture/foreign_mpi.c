/* A stand-in for Open MPI, whose handles are pointers where MPICH's are 32 bits. A call fails if its handle is cut. */
#include "tests/capture/foreign_mpi.h"

char ompi_mpi_comm_world;

int MPI_Init(int *argc, char ***argv)
{
    return 0;
}

int MPI_Barrier(void *comm)
{
    return comm != &ompi_mpi_comm_world;
}
