#include "capture/mpi/recorders.h"

#include "capture/each.h"
#include "capture/mpi/shapes.h"

/* NOLINTBEGIN(bugprone-branch-clone, bugprone-macro-parentheses, performance-no-int-to-ptr) */

#define TYPE_NAME(counts, name) counts##_type_of_##name
#define DEFINE_TYPES(small, large, ...)                            \
    typedef __typeof__(small) EACH(TYPE_NAME, SMALL, __VA_ARGS__); \
    typedef __typeof__(large) EACH(TYPE_NAME, LARGE, __VA_ARGS__);
RS_MPI_PARAMETERS(DEFINE_TYPES)

#define TYPED(counts, name) counts##_type_of_##name name
#define CONVERTED(counts, name) (counts##_type_of_##name) name

/* Only MPICH's header is held against the table: others differ in what they call const, and declare less. */
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION >= 40000000 && MPICH_NUMVERSION < 40100000
#define CHECK_ROW(name) \
    static_assert(__builtin_types_compatible_p(typed_##name, __typeof__(PMPI_##name)), "the row must match mpi.h");
#else
#define CHECK_ROW(name)
#endif

#define DEFINE_RECORDER(number, name, since, counts, shape, kind, data, ...)                                      \
    typedef int typed_##name(PARAMETERS(TYPED, counts, __VA_ARGS__));                                             \
    CHECK_ROW(name)                                                                                               \
    static inline int record_typed_##name(rs_caller *caller,                                                      \
                                          typed_##name *real MORE_PARAMETERS(TYPED, counts, __VA_ARGS__))         \
    {                                                                                                             \
        __attribute__((unused)) const rs_collective_kind collective = RS_COLLECTIVE_##kind;                       \
        int result;                                                                                               \
        SHAPE_##shape((result = real(__VA_ARGS__), rs_pen_tick(&caller->pen)), data);                             \
        return result;                                                                                            \
    }                                                                                                             \
    static int record_##name(rs_caller *caller, rs_function real MORE_PARAMETERS(AS_WORD, , __VA_ARGS__))         \
    {                                                                                                             \
        return record_typed_##name(caller, (typed_##name *)real MORE_PARAMETERS(CONVERTED, counts, __VA_ARGS__)); \
    }

RS_MPI_FUNCTIONS(DEFINE_RECORDER)

const rs_function rs_recorders[RS_MPI_NUMBER_LIMIT] = {
#define X(number, name, ...) [number] = (rs_function)record_##name,
    RS_MPI_FUNCTIONS(X)
#undef X
};

/* NOLINTEND(bugprone-branch-clone, bugprone-macro-parentheses, performance-no-int-to-ptr) */
