#include "trace/mpi/functions.h"

#include <string.h>

#include "trace/mpi/table.h"

#define ROLE(number)                                                                           \
    ((number) == RS_MPI_NUMBER_Init || (number) == RS_MPI_NUMBER_Init_thread ? RS_MPI_INIT     \
     : (number) == RS_MPI_NUMBER_Finalize                                    ? RS_MPI_FINALIZE \
                                                                             : RS_MPI_OTHER)

static const rs_mpi_function functions[RS_MPI_NUMBER_LIMIT] = {
#define X(number, name, since, counts, shape, collective, ...) \
    [number] = {"MPI_" #name, ROLE(number), RS_COLLECTIVE_##collective},
    RS_MPI_FUNCTIONS(X)
#undef X
};

const rs_mpi_function *rs_mpi_function_at(uint32_t number)
{
    return number < RS_COUNT(functions) && functions[number].name ? &functions[number] : NULL;
}

const rs_mpi_function *rs_mpi_function_find(const char *name)
{
    for (size_t number = 0; number < RS_COUNT(functions); number++)
        if (functions[number].name && strcmp(functions[number].name, name) == 0)
            return &functions[number];
    return NULL;
}

bool rs_mpi_completes_requests(const char *name)
{
    const rs_mpi_function *function = rs_mpi_function_find(name);
    return function && function >= &functions[RS_MPI_NUMBER_Wait] && function <= &functions[RS_MPI_NUMBER_Testsome];
}

bool rs_mpi_polls(const char *name)
{
    return strncmp(name, "MPI_Test", strlen("MPI_Test")) == 0 || strcmp(name, "MPI_Iprobe") == 0 ||
           strcmp(name, "MPI_Improbe") == 0 || strcmp(name, "MPI_Win_test") == 0 || strcmp(name, "MPI_Parrived") == 0 ||
           strcmp(name, "MPI_Request_get_status") == 0;
}
