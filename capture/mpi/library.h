/* The program's MPI library. We link none, so the functions that we call for ourselves are looked up in it. */
#pragma once

#include <mpi.h>
#include <pthread.h>

#include "capture/flavour.h"

#if MPI_VERSION < 4 && !defined(MPI_SESSION_NULL)
typedef void *MPI_Session;
#endif

/* clang-format off */
#define RS_LIBRARY_FUNCTIONS(X) \
    X(Allgather) X(Allreduce) X(Barrier) X(Cart_shift) X(Cartdim_get) X(Comm_free) X(Comm_get_parent) X(Comm_group) \
    X(Comm_rank) X(Comm_remote_group) X(Comm_size) X(Comm_split) X(Comm_test_inter) X(Dist_graph_neighbors) \
    X(Dist_graph_neighbors_count) X(Error_class) X(Get_count) X(Get_elements_x) X(Graph_neighbors) \
    X(Graph_neighbors_count) X(Group_free) X(Group_rank) X(Group_size) X(Group_translate_ranks) X(Query_thread) \
    X(Recv) X(Send) X(Test_cancelled) X(Topo_test) X(Type_size_x)
/* clang-format on */

/* Open MPI's constant handles are the addresses of these. */
#define RS_LIBRARY_OBJECTS(X) \
    X(ompi_mpi_byte)          \
    X(ompi_mpi_comm_null)     \
    X(ompi_mpi_comm_self)     \
    X(ompi_mpi_comm_world)    \
    X(ompi_mpi_datatype_null) X(ompi_mpi_group_null) X(ompi_mpi_op_band) X(ompi_mpi_op_no_op) X(ompi_request_null)

typedef struct rs_mpi_library {
#define X(name) __typeof__(PMPI_##name) *name; /* NOLINT(bugprone-macro-parentheses) */
    RS_LIBRARY_FUNCTIONS(X)
#undef X
    int (*Group_from_session_pset)(MPI_Session session, const char *name, MPI_Group *group); /* may be null */
#ifdef OPEN_MPI
#define X(name) void *name; /* NOLINT(bugprone-macro-parentheses) */
    RS_LIBRARY_OBJECTS(X)
#undef X
#endif
    MPI_Group world; /* all ranks */
    bool stopped;    /* and `world` is freed */
    bool threaded;   /* threads may call MPI at once */
    pthread_mutex_t lock;
} rs_mpi_library;

extern rs_mpi_library rs_library;

#ifdef OPEN_MPI
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global) ((type)rs_library.global)
#endif

bool rs_library_bind(rs_symbol_finder find);

static inline int rs_library_error_class(int result)
{
    int class = result;
    if (result != MPI_SUCCESS)
        rs_library.Error_class(result, &class);
    return class;
}

/* Asking about a null type would call an error handler, and perhaps a fatal one that the program's call would not. */
static inline uint64_t rs_library_bytes(MPI_Count count, MPI_Datatype datatype)
{
    MPI_Count size = 0;
    if (count > 0 && datatype != MPI_DATATYPE_NULL && datatype != 0)
        rs_library.Type_size_x(datatype, &size);
    return size > 0 ? (uint64_t)count * (uint64_t)size : 0;
}

static inline uint64_t rs_library_status_bytes(const MPI_Status *status)
{
    int count = 0;
    rs_library.Get_count(status, MPI_BYTE, &count);
    MPI_Count bytes = count;
    if (count == MPI_UNDEFINED)
        rs_library.Get_elements_x(status, MPI_BYTE, &bytes);
    return bytes > 0 ? (uint64_t)bytes : 0;
}

/* Guards the tables of communicators and requests. It is never held across a call to MPI. */
static inline void rs_library_lock(void)
{
    if (rs_library.threaded)
        pthread_mutex_lock(&rs_library.lock);
}

static inline void rs_library_unlock(void)
{
    if (rs_library.threaded)
        pthread_mutex_unlock(&rs_library.lock);
}
