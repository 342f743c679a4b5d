/* Unwinding costs microseconds. But most functions keep their return address at a fixed distance from the stack
 * pointer of a call that they make, so once that has held a few times the stack is read directly. */
#include "capture/sites.h"

#include <pthread.h>
#include <unwind.h>

enum { PROOFS_NEEDED = 4, MOST_FRAMES = 64 };

static const uint32_t VARIABLE_FRAME = UINT32_MAX;

typedef struct unwinding {
    rs_thread *thread;
    rs_origin origin;
    rs_origin frames[MOST_FRAMES];
    size_t count;
} unwinding;

/* It only collects, since names must not be described while the unwinder holds a lock of the loader. */
static _Unwind_Reason_Code collect(struct _Unwind_Context *context, void *state)
{
    unwinding *self = state;
    rs_origin frame = {_Unwind_GetIP(context), _Unwind_GetCFA(context)};
    if (self->count == 0 && frame.address != self->origin.address)
        return _URC_NO_REASON;
    self->frames[self->count++] = frame;
    const rs_name *known = rs_name_find(self->thread, RS_LOG_SITE_NAME, frame.address);
    return self->count == MOST_FRAMES || (known && known->number) ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static void learn_frame(rs_name *site, uint64_t bytes)
{
    if (site->frame_proofs == 0 && bytes < VARIABLE_FRAME)
        site->frame_bytes = (uint32_t)bytes;
    if (site->frame_bytes != bytes)
        site->frame_bytes = VARIABLE_FRAME;
    site->frame_proofs += site->frame_proofs < PROOFS_NEEDED;
}

static void learn_stack(rs_thread *thread)
{
    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
    thread->stack[0] = RS_MAX((uintptr_t)lowest, 1);
    thread->stack[1] = (uintptr_t)lowest + size;
}

bool rs_site_is_abandoned(rs_thread *thread, rs_origin origin)
{
    rs_origin open = thread->origin;
#ifdef __x86_64__
    if (((const uintptr_t *)open.stack)[-1] != open.address) /* NOLINT(performance-no-int-to-ptr) */
        return true;
#endif
    if (origin.stack < open.stack)
        return false;
    /* Coroutines have stacks of their own, which say nothing of each other. */
    if (!thread->stack[0])
        learn_stack(thread);
    return open.stack >= thread->stack[0] && origin.stack <= thread->stack[1];
}

static rs_name *bound_site(rs_thread *thread, uintptr_t address, bool *slow)
{
    rs_name *site = rs_name_at(thread, RS_LOG_SITE_NAME, address);
    if (site && !site->key) {
        *slow = true;
        rs_name_bind(thread, site);
    }
    return site;
}

static rs_name *unwind(rs_thread *thread, rs_origin origin, bool *slow)
{
    int program_errno = errno;
    if (thread->stack[0] == 0) {
        *slow = true;
        learn_stack(thread);
    }
    unwinding self = {thread, origin};
    _Unwind_Backtrace(collect, &self);
    errno = program_errno;
    for (size_t index = 0; index < self.count && self.frames[index].address; index++) {
        rs_name *site = bound_site(thread, self.frames[index].address, slow);
        if (!site || !site->ignored)
            return site;
        if (index + 1 < self.count)
            learn_frame(site, self.frames[index + 1].stack - self.frames[index].stack);
    }
    return NULL;
}

/* Null unless every frame on the way is known. Nothing outside the thread's own stack is read. */
static rs_name *read_stack(const rs_thread *thread, rs_name *site, uintptr_t stack)
{
#ifdef __x86_64__
    for (size_t frame = 0; site && site->ignored && frame < MOST_FRAMES; frame++) {
        if (site->frame_proofs < PROOFS_NEEDED || site->frame_bytes == VARIABLE_FRAME || stack < thread->stack[0] ||
            stack + site->frame_bytes > thread->stack[1])
            return NULL;
        stack += site->frame_bytes;
        site = rs_name_find(thread, RS_LOG_SITE_NAME,
                            ((const uintptr_t *)stack)[-1]); /* NOLINT(performance-no-int-to-ptr) */
    }
#endif
    return site && site->number ? site : NULL;
}

rs_name *rs_site_search(rs_thread *thread, rs_origin origin, bool *slow)
{
    rs_name *site = bound_site(thread, origin.address, slow);
    if (!site || !site->ignored)
        return site;
    site = read_stack(thread, site, origin.stack);
    return site ? site : unwind(thread, origin, slow);
}
