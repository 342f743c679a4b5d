/* A recorder for each function of trace/mpi/table.h, by its number. */
#pragma once

#include "capture/flavour.h"

extern const rs_function rs_recorders[RS_MPI_NUMBER_LIMIT];
