#include "trace/mpi/functions.h"

#include <ctype.h>
#include <string.h>

#include "trace/mpi/local.h"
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

static const char PREFIX[] = "MPI_";

/* CLOG has room for so many letters of a name. */
enum { CUT_NAME_LENGTH = 15 };

static const char *past_prefix(const char *name)
{
    const char *rest = name + (toupper((unsigned char)name[0]) == 'P');
    return strncasecmp(rest, PREFIX, strlen(PREFIX)) == 0 ? rest + strlen(PREFIX) : name;
}

static bool spells(const char *name, const char *known)
{
    const char *bare = past_prefix(name);
    size_t length = strcspn(bare, "( ");
    while (length > 0 && bare[length - 1] == '_')
        length--;
    return length > 0 && strncasecmp(bare, known, length) == 0 &&
           (!known[length] || (strlen(name) == CUT_NAME_LENGTH && bare == name));
}

const rs_mpi_function *rs_mpi_function_find(const char *name)
{
    for (size_t number = 0; number < RS_COUNT(functions); number++)
        if (functions[number].name && spells(name, functions[number].name + strlen(PREFIX)))
            return &functions[number];
    return NULL;
}

bool rs_mpi_has_prefix(const char *name)
{
    const char *bare = past_prefix(name);
    if (bare == name)
        return false;
    return bare[-2] == 'I' && isupper((unsigned char)*bare) ? true : rs_mpi_function_find(name) != NULL;
}

bool rs_mpi_is_bare_name(const char *name)
{
    static const char *const local[] = {"Wtime", "Wtick", "Initialized",
#define X(function) #function,
                                        RS_MPI_LOCAL_FUNCTIONS(X)
#undef X
    };
    if (name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")])
        return false;
    for (size_t index = 0; index < RS_COUNT(local); index++)
        if (spells(name, local[index]))
            return true;
    return rs_mpi_function_find(name);
}

bool rs_mpi_returns_at_once(const rs_mpi_function *function)
{
    return function->name[strlen(PREFIX)] == 'I' || strstr(function->name, "_init");
}

bool rs_mpi_sends(const rs_mpi_function *function)
{
    size_t number = (size_t)(function - functions) % RS_MPI_LARGE;
    return number >= RS_MPI_NUMBER_Send && number <= RS_MPI_NUMBER_Irsend && number != RS_MPI_NUMBER_Recv;
}

bool rs_mpi_completes_requests(const char *name)
{
    const rs_mpi_function *function = rs_mpi_function_find(name);
    return function && function >= &functions[RS_MPI_NUMBER_Wait] && function <= &functions[RS_MPI_NUMBER_Testsome];
}

rs_mpi_epoch rs_mpi_epoch_of(const char *name)
{
    const rs_mpi_function *function = rs_mpi_function_find(name);
    if (!function || function < &functions[RS_MPI_NUMBER_Win_start] ||
        function > &functions[RS_MPI_NUMBER_Win_flush_local_all])
        return RS_MPI_EPOCH_NONE;
    if (function <= &functions[RS_MPI_NUMBER_Win_complete])
        return RS_MPI_EPOCH_ACCESS;
    return function <= &functions[RS_MPI_NUMBER_Win_test] ? RS_MPI_EPOCH_EXPOSURE : RS_MPI_EPOCH_LOCK;
}

bool rs_mpi_polls(const char *name)
{
    /* Every call of a recording comes by here, under its standard name. */
    const rs_mpi_function *spelt = strncmp(name, PREFIX, strlen(PREFIX)) == 0 ? NULL : rs_mpi_function_find(name);
    name = spelt ? spelt->name : name;
    return strncmp(name, "MPI_Test", strlen("MPI_Test")) == 0 || strcmp(name, "MPI_Iprobe") == 0 ||
           strcmp(name, "MPI_Improbe") == 0 || strcmp(name, "MPI_Win_test") == 0 || strcmp(name, "MPI_Parrived") == 0 ||
           strcmp(name, "MPI_Request_get_status") == 0;
}

bool rs_is_nccl_kernel(const char *name)
{
    static const char *const prefixes[] = {"ncclKernel",       "ncclDevKernel", "ncclAll",
                                           "ncclBroadcast",    "ncclReduce",    "rcclKernel",
                                           "rccl_main_kernel", "mscclKernel",   "NCCL_"};
    name += strncmp(name, "void ", strlen("void ")) == 0 ? strlen("void ") : 0;
    for (size_t index = 0; index < RS_COUNT(prefixes); index++)
        if (*name == *prefixes[index] && strncmp(name, prefixes[index], strlen(prefixes[index])) == 0)
            return true;
    return false;
}
