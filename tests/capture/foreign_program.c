#include <stdio.h>

#include "tests/capture/foreign_mpi.h"

int main(int argc, char **argv)
{
    if (MPI_Init(&argc, &argv) != 0 || MPI_Barrier(&ompi_mpi_comm_world) != 0)
        return 3;
    puts("unharmed");
    return 0;
}
