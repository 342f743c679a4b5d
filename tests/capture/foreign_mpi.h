#pragma once

extern char ompi_mpi_comm_world;

int MPI_Init(int *argc, char ***argv);
int MPI_Barrier(void *comm);
