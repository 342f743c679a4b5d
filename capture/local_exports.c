/* librankscape-local.so, which `record --local-calls` preloads after the capture library. */
#include "capture/each.h"
#include "capture/local.h"
#include "trace/mpi/local.h"

/* As many as any function takes. Those that it does not take are passed on unread. */
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m

enum { MISSING = 15 };

/* NOLINTBEGIN(bugprone-macro-parentheses) */

#define DEFINE_EXPORT(type, prefix, name)                                                    \
    RS_EXPORT type export_##prefix##name(EACH(AS_WORD, , ARGUMENTS)) __asm__(#prefix #name); \
    type export_##prefix##name(EACH(AS_WORD, , ARGUMENTS))                                   \
    {                                                                                        \
        static rs_function cache;                                                            \
        rs_function real = rs_symbol_next(&cache, #prefix #name);                            \
        if (!real)                                                                           \
            return MISSING;                                                                  \
        rs_thread *thread = rankscape_local_enter("MPI_" #name, RS_ORIGIN);                  \
        type result = ((__typeof__(export_##prefix##name) *)real)(ARGUMENTS);                \
        if (thread)                                                                          \
            rankscape_local_leave(thread);                                                   \
        return result;                                                                       \
    }

#define DEFINE_BOTH(type, name) DEFINE_EXPORT(type, MPI_, name) DEFINE_EXPORT(type, PMPI_, name)
#define DEFINE_USUAL(name) DEFINE_BOTH(int, name)

RS_MPI_LOCAL_FUNCTIONS(DEFINE_USUAL)
DEFINE_BOTH(double, Wtime)
DEFINE_BOTH(double, Wtick)

/* NOLINTEND(bugprone-macro-parentheses) */
