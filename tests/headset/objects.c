#include "tests/headset/runtime.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

void *object_create(const object *parent, kind kind, size_t size)
{
    object *made = calloc(1, size);
    if (!made)
        abort();
    object *first = &parent->instance->object;
    *made = (object){.kind = kind, .instance = parent->instance, .session = parent->session, .next = first->next};
    first->next = made;
    return made;
}

XrResult object_check(const void *handle, kind kind, const char *function)
{
    const object *given = handle;
    if (!given || given->kind != kind || given->destroyed)
        return FAULT(XR_ERROR_HANDLE_INVALID, "%s was given a null, destroyed or wrong handle", function);
    return XR_SUCCESS;
}

static XrResult report_loss(loss *state, XrResult result, const char *what, const char *function)
{
    if (*state < LOSS_UNREPORTED)
        return XR_SUCCESS;
    if (*state == LOSS_REPORTED)
        return FAULT(result, "%s was called after the %s had reported its loss", function, what);
    *state = LOSS_REPORTED;
    log_event("\"event\":\"lost\",\"what\":\"%s\",\"function\":\"%s\"", what, function);
    return result;
}

XrResult object_use(const void *handle, kind kind, const char *function)
{
    TRY(object_check(handle, kind, function));
    const object *given = handle;
    TRY(report_loss(&given->instance->loss, XR_ERROR_INSTANCE_LOST, "instance", function));
    return given->session ? report_loss(&given->session->loss, XR_ERROR_SESSION_LOST, "session", function) : XR_SUCCESS;
}

XrResult offer(uint32_t needed, uint32_t capacity, uint32_t *count)
{
    *count = needed;
    return capacity && capacity < needed ? XR_ERROR_SIZE_INSUFFICIENT : XR_SUCCESS;
}

XrResult offer_copy(const void *from, size_t size, uint32_t needed, uint32_t capacity, uint32_t *count, void *to)
{
    TRY(offer(needed, capacity, count));
    if (capacity)
        memcpy(to, from, needed * size);
    return XR_SUCCESS;
}

XrTime now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * RS_SECOND + time.tv_nsec;
}
