/* Who a rank's neighbours are in a communicator's topology. */
#pragma once

#include "capture/mpi/communicators.h"

/* Records under `identity` whom the rank receives from, and tells the communicator whom it sends to. */
void rs_topology_declare(rs_caller *caller, MPI_Comm comm, rs_communicator *communicator, uint64_t identity);
