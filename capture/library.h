/* The program's MPI library. We link none, so the functions that we call for ourselves are looked up in it. None of
 * them communicates. */
#pragma once

#include <mpi.h>
#include <stdbool.h>

#define RS_LIBRARY_FUNCTIONS(X) \
    X(Comm_get_parent)          \
    X(Comm_group)               \
    X(Comm_rank)                \
    X(Comm_remote_group)        \
    X(Comm_size)                \
    X(Comm_test_inter)          \
    X(Error_class)              \
    X(Get_count)                \
    X(Get_elements_x)           \
    X(Group_free)               \
    X(Group_size)               \
    X(Group_translate_ranks)    \
    X(Query_thread)             \
    X(Test_cancelled)           \
    X(Type_size_x)

typedef struct rs_library_functions {
#define X(name) __typeof__(PMPI_##name) *name; /* NOLINT(bugprone-macro-parentheses) */
    RS_LIBRARY_FUNCTIONS(X)
#undef X
} rs_library_functions;

extern rs_library_functions rs_library;

/* Fills rs_library. False if the program's MPI lacks the binary interface of the mpi.h that we were built with. */
bool rs_library_bind(void);

/* For a message: what the program uses instead. */
const char *rs_library_foreign_name(void);

static inline int rs_library_error_class(int result)
{
    int class = result;
    if (result != MPI_SUCCESS)
        rs_library.Error_class(result, &class);
    return class;
}
