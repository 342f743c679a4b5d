/* What each MPI function means. The capture library's wrappers and every reader work from the one table behind this. */
#pragma once

#include "trace/model.h"

typedef enum rs_mpi_role {
    RS_MPI_OTHER,
    RS_MPI_INIT,
    RS_MPI_FINALIZE,
} rs_mpi_role;

typedef struct rs_mpi_function {
    const char *name; /* "MPI_Send" */
    rs_mpi_role role;
    rs_collective_kind collective;
} rs_mpi_function;

/* Null for a name that is not in the table. It takes the spellings of other tools: "PMPI_Send", "mpi_send_",
 * "MPI_Send()", "SEND", and "SENDRECV_REPLAC" as a short field cuts it. */
const rs_mpi_function *rs_mpi_function_find(const char *name);

/* Whether the name begins as those of MPI's functions do, which the standard reserves. */
bool rs_mpi_has_prefix(const char *name);

/* Whether it is the name of a function in capitals without the prefix, as MPE has them: "SEND", "COMM_RANK". */
bool rs_mpi_is_bare_name(const char *name);

/* Whether a collective only begins its work. */
bool rs_mpi_returns_at_once(const rs_mpi_function *function);

/* Whether a call of it sends a message. */
bool rs_mpi_sends(const rs_mpi_function *function);

/* Whether it is the name of one of the wait and test functions. */
bool rs_mpi_completes_requests(const char *name);

/* The function that has this number in recordings. Null for a number that none has. */
const rs_mpi_function *rs_mpi_function_at(uint32_t number);

/* Whether it looks for a message or a completion, and returns at once if there is none. */
bool rs_mpi_polls(const char *name);

/* Whether the name is that of a kernel of NCCL, or of AMD's twin of it, or Horovod's word for one. */
bool rs_is_nccl_kernel(const char *name);

/* The epoch of a window that a function begins or ends, if it may have to wait for that. */
typedef enum rs_mpi_epoch {
    RS_MPI_EPOCH_NONE,
    RS_MPI_EPOCH_ACCESS,
    RS_MPI_EPOCH_EXPOSURE,
    RS_MPI_EPOCH_LOCK
} rs_mpi_epoch;

rs_mpi_epoch rs_mpi_epoch_of(const char *name);
