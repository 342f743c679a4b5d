/* Finds the place in the application that a call comes from. */
#pragma once

#include "capture/names.h"

/* Where an exported function returns to, and the stack pointer that its caller had. */
typedef struct rs_origin {
    uintptr_t address;
    uintptr_t stack;
} rs_origin;

#define RS_ORIGIN ((rs_origin){(uintptr_t)__builtin_return_address(0), (uintptr_t)__builtin_dwarf_cfa()})

/* The first return address on the stack that is in no library to skip, bound; or null. `slow` is set if it took so
 * long that the time should be recorded as the tracer's. */
rs_name *rs_site_search(rs_thread *thread, rs_origin origin, bool *slow);

static inline rs_name *rs_site_of(rs_thread *thread, rs_origin origin, bool *slow)
{
    rs_name *site = rs_name_find(thread, RS_LOG_SITE_NAME, origin.address);
    return __builtin_expect(site && site->number, true) ? site : rs_site_search(thread, origin, slow);
}
