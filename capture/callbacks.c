/* A callback lies on the stack between the new call and a frame of the MPI library. A Fortran binding or a tool on the
 * profiling interface lies between the new call and our own frame of the outer one. */
#include "capture/callbacks.h"

#include <unwind.h>

#include "capture/names.h"
#include "capture/objects.h"

enum { MOST_FRAMES = 128 };

typedef struct unwinding {
    uintptr_t first;
    uintptr_t addresses[MOST_FRAMES];
    size_t count;
} unwinding;

/* It only collects, since objects must not be looked up while the unwinder holds a lock of the loader. */
static _Unwind_Reason_Code collect(struct _Unwind_Context *context, void *state)
{
    unwinding *self = state;
    uintptr_t address = _Unwind_GetIP(context);
    if (self->count > 0 || address == self->first)
        self->addresses[self->count++] = address;
    return self->count == MOST_FRAMES ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static rs_name *code_at(rs_thread *thread, uintptr_t address)
{
    rs_name *code = rs_name_at(thread, RS_CODE_NAME, address);
    if (code && code->owner == RS_OWNER_UNKNOWN)
        code->owner = (uint8_t)rs_object_owner(address);
    return code;
}

static bool leads_to_mpi(rs_thread *thread, rs_name *caller)
{
    unwinding stack = {caller->place};
    _Unwind_Backtrace(collect, &stack);
    for (size_t index = 1; index < stack.count; index++) {
        const rs_name *code = code_at(thread, stack.addresses[index]);
        if (!code || code->owner == RS_OWNER_MPI)
            return code;
        if (code->owner == RS_OWNER_TRACER) {
            caller->owner = RS_OWNER_TOOL;
            return false;
        }
    }
    return false;
}

/* A callback that ends by jumping to an MPI function leaves no frame. But MPI has called it through a pointer, whereas
 * it calls its own functions at a distance or through the table of offsets. */
static bool follows_call_by_pointer(uintptr_t address)
{
#ifdef __x86_64__
    enum { AT_DISTANCE = 0xe8, INDIRECT = 0xff, THROUGH_TABLE = 0x15 };
    const unsigned char *after = (const unsigned char *)address; /* NOLINT(performance-no-int-to-ptr) */
    return after[-5] != AT_DISTANCE && (after[-6] != INDIRECT || after[-5] != THROUGH_TABLE);
#else
    return false;
#endif
}

bool rs_callback_is_calling(rs_thread *thread, rs_origin origin, bool public_name)
{
    int program_errno = errno;
    rs_name *caller = code_at(thread, origin.address);
    bool calling = false;
    if (caller && caller->owner == RS_OWNER_MPI)
        calling = public_name && follows_call_by_pointer(origin.address);
    else if (caller && caller->owner == RS_OWNER_PROGRAM)
        calling = leads_to_mpi(thread, caller);
    errno = program_errno;
    return calling;
}
