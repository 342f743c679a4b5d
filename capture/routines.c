/* What a program calls at every routine's entry and exit, if it was built with -finstrument-functions. */
#include "capture/process.h"
#include "capture/visits.h"

RS_EXPORT void __cyg_profile_func_enter(void *routine, void *caller); /* NOLINT(bugprone-reserved-identifier) */
RS_EXPORT void __cyg_profile_func_exit(void *routine, void *caller);  /* NOLINT(bugprone-reserved-identifier) */

void __cyg_profile_func_enter(void *routine, void *caller) /* NOLINT(bugprone-reserved-identifier) */
{
    rs_thread *thread = rs_thread_claim();
    if (!thread)
        return;
    rs_name *name = rs_name_at(thread, RS_LOG_ROUTINE_NAME, (uintptr_t)routine);
    if (name && !name->ignored) {
        rs_thread_step(thread);
        rs_visit_open(thread, name);
    }
    rs_thread_release();
}

static bool is_innermost(const rs_thread *thread, const void *routine)
{
    return thread->depth > 0 && thread->frames[thread->depth - 1].name->place == (uintptr_t)routine;
}

void __cyg_profile_func_exit(void *routine, void *caller) /* NOLINT(bugprone-reserved-identifier) */
{
    rs_thread *thread = rs_thread_claim();
    if (!thread)
        return;
    const rs_name *name =
        is_innermost(thread, routine) ? NULL : rs_name_find(thread, RS_LOG_ROUTINE_NAME, (uintptr_t)routine);
    if (!name || !name->ignored) {
        rs_thread_step(thread);
        rs_visit_close(thread, RS_LOG_ROUTINE_NAME, (uintptr_t)routine);
    }
    rs_thread_release();
}
