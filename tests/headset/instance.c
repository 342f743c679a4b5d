#include "tests/headset/runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <openxr/openxr_reflection.h>

XrResult xrEnumerateInstanceExtensionProperties(const char *layer, uint32_t capacity, uint32_t *count,
                                                XrExtensionProperties *extensions)
{
    TRY(offer(1, capacity, count));
    if (capacity) {
        snprintf(extensions->extensionName, XR_MAX_EXTENSION_NAME_SIZE, XR_KHR_OPENGL_ENABLE_EXTENSION_NAME);
        extensions->extensionVersion = XR_KHR_opengl_enable_SPEC_VERSION;
    }
    return XR_SUCCESS;
}

XrResult xrCreateInstance(const XrInstanceCreateInfo *info, XrInstance *made)
{
    XrVersion version = info->applicationInfo.apiVersion;
    if (XR_VERSION_MAJOR(version) != 1 || XR_VERSION_MINOR(version) != 0)
        return XR_ERROR_API_VERSION_UNSUPPORTED;
    if (!info->applicationInfo.applicationName[0])
        return FAULT(XR_ERROR_NAME_INVALID, "the application has no name");
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        if (strcmp(info->enabledExtensionNames[i], XR_KHR_OPENGL_ENABLE_EXTENSION_NAME) != 0)
            return FAULT(XR_ERROR_EXTENSION_NOT_PRESENT, "%s was not on offer", info->enabledExtensionNames[i]);
    }

    XrInstance instance = calloc(1, sizeof(struct XrInstance_T));
    if (!instance)
        return XR_ERROR_OUT_OF_MEMORY;
    instance->object = (object){.kind = INSTANCE, .instance = instance};
    instance->world = script_first_world();
    instance->has_opengl = info->enabledExtensionCount > 0;
    log_event("\"event\":\"create-instance\"");
    *made = instance;
    return XR_SUCCESS;
}

XrResult xrDestroyInstance(XrInstance instance)
{
    CHECK(instance, INSTANCE);
    if (instance->session)
        session_destroy(instance->session);
    for (object *each = instance->object.next, *next; each; each = next) {
        next = each->next;
        free(each);
    }
    free(instance);
    log_event("\"event\":\"destroy-instance\"");
    return XR_SUCCESS;
}

XrResult xrGetInstanceProperties(XrInstance instance, XrInstanceProperties *properties)
{
    USE(instance, INSTANCE);
    properties->runtimeVersion = XR_MAKE_VERSION(1, 0, 0);
    snprintf(properties->runtimeName, XR_MAX_RUNTIME_NAME_SIZE, "Rankscape test runtime");
    return XR_SUCCESS;
}

#define NAME_CASE(name, number) \
    case name:                  \
        known = #name;          \
        break;

XrResult xrResultToString(XrInstance instance, XrResult value, char text[XR_MAX_RESULT_STRING_SIZE])
{
    USE(instance, INSTANCE);
    const char *known = NULL;
    switch (value) {
        XR_LIST_ENUM_XrResult(NAME_CASE)
    }
    if (known)
        snprintf(text, XR_MAX_RESULT_STRING_SIZE, "%.*s", XR_MAX_RESULT_STRING_SIZE - 1, known);
    else
        snprintf(text, XR_MAX_RESULT_STRING_SIZE, "XR_UNKNOWN_%s_%d", value < 0 ? "FAILURE" : "SUCCESS", value);
    return XR_SUCCESS;
}

XrResult xrStructureTypeToString(XrInstance instance, XrStructureType value, char text[XR_MAX_STRUCTURE_NAME_SIZE])
{
    USE(instance, INSTANCE);
    const char *known = NULL;
    switch (value) {
        XR_LIST_ENUM_XrStructureType(NAME_CASE)
    }
    if (known)
        snprintf(text, XR_MAX_STRUCTURE_NAME_SIZE, "%.*s", XR_MAX_STRUCTURE_NAME_SIZE - 1, known);
    else
        snprintf(text, XR_MAX_STRUCTURE_NAME_SIZE, "XR_UNKNOWN_STRUCTURE_TYPE_%d", value);
    return XR_SUCCESS;
}

void event_queue(XrInstance instance, event event)
{
    if (instance->event_count == MOST_EVENTS)
        log_fault("events pile up, since xrPollEvent is not called");
    else
        instance->events[instance->event_count++] = event;
}

XrResult xrPollEvent(XrInstance instance, XrEventDataBuffer *buffer)
{
    CHECK(instance, INSTANCE);
    script_take_command(instance);
    USE(instance, INSTANCE);
    if (buffer->type != XR_TYPE_EVENT_DATA_BUFFER)
        return FAULT(XR_ERROR_VALIDATION_FAILURE, "the type of xrPollEvent's buffer was not set anew");
    if (!instance->event_count)
        return XR_EVENT_UNAVAILABLE;

    event first = instance->events[0];
    memmove(instance->events, instance->events + 1, --instance->event_count * sizeof first);
    memcpy(buffer, &first, sizeof first);
    if (first.header.type == XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED) {
        first.state.session->told_state = first.state.state;
        log_event("\"event\":\"state\",\"state\":\"%s\"", state_name(first.state.state));
    }
    return XR_SUCCESS;
}
