/* A tool on the profiling interface, to be preloaded behind the capture library. */
#include <mpi.h>
#include <stdio.h>

int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm)
{
    int result = PMPI_Send(buf, count, datatype, dest, tag, comm);
    puts("sent");
    return result;
}
