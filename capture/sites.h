/* Finds the place in the application that a call comes from. */
#pragma once

#include "capture/names.h"

#define RS_ORIGIN ((rs_origin){(uintptr_t)__builtin_return_address(0), (uintptr_t)__builtin_dwarf_cfa()})

/* Whether the thread's call can no longer return, now that one from `origin` begins: an exception or a long jump from
 * an error handler has left it. */
bool rs_site_is_abandoned(rs_thread *thread, rs_origin origin);

/* The first return address on the stack that is in no library to skip, bound; or null. `slow` is set if it took so
 * long that the time should be recorded as the tracer's. */
rs_name *rs_site_search(rs_thread *thread, rs_origin origin, bool *slow);

static inline rs_name *rs_site_of(rs_thread *thread, rs_origin origin, bool *slow)
{
    rs_name *site = rs_name_find(thread, RS_LOG_SITE_NAME, origin.address);
    return __builtin_expect(site && site->number, true) ? site : rs_site_search(thread, origin, slow);
}
