#include "capture/library.h"

#include "capture/symbols.h"

rs_library_functions rs_library;

bool rs_library_bind(void)
{
    /* MPICH's mpi.h names this function, so every library that shares its binary interface exports it. */
    bool bound = rs_symbol_find("MPIR_Dup_fn");
#define X(name)                                                                 \
    rs_library.name = (__typeof__(PMPI_##name) *)rs_symbol_find("PMPI_" #name); \
    bound &= rs_library.name != 0;
    RS_LIBRARY_FUNCTIONS(X)
#undef X
    return bound;
}

const char *rs_library_foreign_name(void)
{
    return rs_symbol_find("ompi_mpi_comm_world") ? "Open MPI" : "an MPI library that is not compatible with MPICH";
}
