#include "capture/mpi/library.h"

rs_mpi_library rs_library = {.lock = PTHREAD_MUTEX_INITIALIZER};

bool rs_library_bind(rs_symbol_finder find)
{
    bool bound = true;
#define X(name)                                                                \
    rs_library.name = (__typeof__(PMPI_##name) *)find.function("PMPI_" #name); \
    bound &= rs_library.name != 0;
    RS_LIBRARY_FUNCTIONS(X)
#undef X
#ifdef OPEN_MPI
#define X(name)                           \
    rs_library.name = find.object(#name); \
    bound &= rs_library.name != 0;
    RS_LIBRARY_OBJECTS(X)
#undef X
#endif
    rs_library.Group_from_session_pset =
        (__typeof__(rs_library.Group_from_session_pset))find.function("PMPI_Group_from_session_pset");
    return bound;
}
