/* The exported MPI functions, generated from trace/mpi/table.h. */
#include "capture/each.h"
#include "capture/shapes.h"
#include "capture/symbols.h"
#include "trace/mpi/table.h"

/* The exported functions take every argument as a whole register. All of MPI's are integers or pointers, so those of a
 * program that uses another MPI pass through unharmed, though its handles are wider than ours. */
typedef uintptr_t word;
static_assert(sizeof(word) == sizeof(uint64_t), "every argument takes one slot");

/* NOLINTBEGIN(bugprone-macro-parentheses, performance-no-int-to-ptr) */

#define TYPE_NAME(context, name) type_of_##name
#define DEFINE_TYPES(type, ...) typedef __typeof__(type) EACH(TYPE_NAME, , __VA_ARGS__);
RS_MPI_PARAMETERS(DEFINE_TYPES)

#define TYPED(context, name) type_of_##name name
#define UNTYPED(context, name) word name
#define CONVERTED(context, name) (type_of_##name) name
#define PARAMETERS(F, ...) PARAMETERS_##__VA_OPT__(SOME)(F, __VA_ARGS__)
#define PARAMETERS_(F, ...) void
#define PARAMETERS_SOME(F, ...) EACH(F, , __VA_ARGS__)
#define MORE_PARAMETERS(F, ...) __VA_OPT__(, EACH(F, , __VA_ARGS__))

#define DEFINE_RECORDER(number, name, shape, kind, ...)                                                             \
    typedef int typed_##name(PARAMETERS(TYPED, __VA_ARGS__));                                                       \
    static_assert(__builtin_types_compatible_p(typed_##name, __typeof__(PMPI_##name)), "the row must match mpi.h"); \
    static int record_##name(rs_thread *thread, typed_##name *real MORE_PARAMETERS(TYPED, __VA_ARGS__))             \
    {                                                                                                               \
        __attribute__((unused)) const rs_collective_kind collective = RS_COLLECTIVE_##kind;                         \
        int result;                                                                                                 \
        rs_stream_enter(&thread->stream, number);                                                                   \
        SHAPE_##shape((result = real(__VA_ARGS__), rs_stream_tick(&thread->stream)));                               \
        rs_stream_leave(&thread->stream, number);                                                                   \
        rs_thread_release();                                                                                        \
        return result;                                                                                              \
    }

/* Each name leads to the next definition of the same name, so that another tool built on PMPI keeps working. */
#define DEFINE_EXPORT(prefix, number, name, ...)                                                    \
    RS_EXPORT int export_##prefix##name(PARAMETERS(UNTYPED, __VA_ARGS__)) __asm__(#prefix #name);   \
    int export_##prefix##name(PARAMETERS(UNTYPED, __VA_ARGS__))                                     \
    {                                                                                               \
        static rs_function cache;                                                                   \
        rs_function real = rs_symbol_next(&cache, #prefix #name);                                   \
        if (!real)                                                                                  \
            return MPI_ERR_OTHER;                                                                   \
        rs_thread *thread = rs_thread_claim(initialises(number));                                   \
        if (!thread)                                                                                \
            return ((__typeof__(export_##prefix##name) *)real)(__VA_ARGS__);                        \
        return record_##name(thread, (typed_##name *)real MORE_PARAMETERS(CONVERTED, __VA_ARGS__)); \
    }

static inline bool initialises(rs_mpi_number number)
{
    return number == RS_MPI_NUMBER_Init || number == RS_MPI_NUMBER_Init_thread;
}

/* Programs in C call the MPI_ names, and MPICH's Fortran bindings call either. */
#define DEFINE_WRAPPER(number, name, shape, kind, ...)      \
    DEFINE_RECORDER(number, name, shape, kind, __VA_ARGS__) \
    DEFINE_EXPORT(MPI_, number, name, __VA_ARGS__)          \
    DEFINE_EXPORT(PMPI_, number, name, __VA_ARGS__)

RS_MPI_FUNCTIONS(DEFINE_WRAPPER)

/* NOLINTEND(bugprone-macro-parentheses, performance-no-int-to-ptr) */
