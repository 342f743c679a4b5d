/* The exported MPI functions, generated from trace/mpi/table.h. */
#include "capture/calls.h"
#include "capture/each.h"
#include "capture/lifetime.h"
#include "capture/process.h"

/* Of a program that calls a function which its MPI lacks. Every MPI has an error of this number. */
enum { MISSING = 15 };

/* NOLINTBEGIN(bugprone-macro-parentheses) */

#define CALL_RECORDER(number, name, ...) \
    ((recorder_##name *)rs_process.recorders[number])(&thread->caller, real MORE_PARAMETERS(AS_IT_IS, , __VA_ARGS__))

#define RECORD_USUAL(public_name, number, name, ...)                                               \
    typedef int recorder_##name(rs_caller *, rs_function MORE_PARAMETERS(AS_WORD, , __VA_ARGS__)); \
    rs_thread *thread = rs_call_enter(number, RS_ORIGIN);                                          \
    if (__builtin_expect(thread != NULL, true)) {                                                  \
        int result = CALL_RECORDER(number, name, __VA_ARGS__);                                     \
        rs_call_leave(thread, number);                                                             \
        return result;                                                                             \
    }                                                                                              \
    if (!(thread = rs_call_enter_nested(number, RS_ORIGIN, public_name)))                          \
        return ((untyped_##name *)real)(__VA_ARGS__);                                              \
    int result = CALL_RECORDER(number, name, __VA_ARGS__);                                         \
    rs_call_leave_nested(thread);                                                                  \
    return result

#define RECORD_OWN(public_name, number, name, ...) \
    return rs_lifetime_call(number, real, RS_ORIGIN, (rs_word[RS_LIFETIME_ARGUMENTS]){__VA_ARGS__})

/* Picks one of those two: only a shape that has a mark here puts an argument in front of the usual one. */
#define MARK_OWN , RECORD_OWN
#define SECOND(first, second, ...) second
#define PICK(...) SECOND(__VA_ARGS__)
#define RECORD(shape) PICK(MARK_##shape, RECORD_USUAL, )

/* Each name leads to the next definition of the same name, so that another tool built on PMPI keeps working. */
#define DEFINE_EXPORT(prefix, number, name, shape, ...)                    \
    RS_EXPORT untyped_##name export_##prefix##name __asm__(#prefix #name); \
    int export_##prefix##name(PARAMETERS(AS_WORD, , __VA_ARGS__))          \
    {                                                                      \
        static rs_function cache;                                          \
        rs_function real = rs_symbol_next(&cache, #prefix #name);          \
        if (!real)                                                         \
            return MISSING;                                                \
        RECORD(shape)(*#prefix == 'M', number, name, __VA_ARGS__);         \
    }

/* Programs in C call the MPI_ names, and Fortran bindings call either. */
#define DEFINE_WRAPPER(number, name, since, counts, shape, kind, data, ...) \
    typedef int untyped_##name(PARAMETERS(AS_WORD, , __VA_ARGS__));         \
    DEFINE_EXPORT(MPI_, number, name, shape, __VA_ARGS__)                   \
    DEFINE_EXPORT(PMPI_, number, name, shape, __VA_ARGS__)

RS_MPI_FUNCTIONS(DEFINE_WRAPPER)

/* Its further arguments are another tool's, and those in the integer registers are passed on. */
#define DEFINE_CONTROL(name)                                                               \
    RS_EXPORT int export_##name(int level, EACH(AS_WORD, , a, b, c, d, e)) __asm__(#name); \
    int export_##name(int level, EACH(AS_WORD, , a, b, c, d, e))                           \
    {                                                                                      \
        static rs_function cache;                                                          \
        rs_lifetime_control(level);                                                        \
        rs_function real = rs_symbol_next(&cache, #name);                                  \
        return real ? ((int (*)(int, ...))real)(level, a, b, c, d, e) : 0;                 \
    }

DEFINE_CONTROL(MPI_Pcontrol)
DEFINE_CONTROL(PMPI_Pcontrol)

/* NOLINTEND(bugprone-macro-parentheses) */
