/* How the loader finds the runtime. The SDK's packages lack the header for this. */
#include "tests/headset/runtime.h"

#include <string.h>

enum { LOADER_INFO = 1, RUNTIME_REQUEST = 3, INTERFACE_VERSION = 1 };

typedef struct preamble {
    uint32_t type, version;
    size_t size;
} preamble;

typedef struct loader_info {
    preamble preamble;
    uint32_t least_interface, most_interface;
    XrVersion least_api, most_api;
} loader_info;

typedef struct runtime_request {
    preamble preamble;
    uint32_t interface;
    XrVersion api;
    PFN_xrGetInstanceProcAddr find_function;
} runtime_request;

__attribute__((visibility("default"))) XrResult xrNegotiateLoaderRuntimeInterface(const loader_info *loader,
                                                                                  runtime_request *request);

XrResult xrNegotiateLoaderRuntimeInterface(const loader_info *loader, runtime_request *request)
{
    if (loader->preamble.type != LOADER_INFO || loader->preamble.size != sizeof *loader ||
        request->preamble.type != RUNTIME_REQUEST || request->preamble.size != sizeof *request ||
        loader->least_interface > INTERFACE_VERSION || loader->most_interface < INTERFACE_VERSION)
        return XR_ERROR_INITIALIZATION_FAILED;
    request->interface = INTERFACE_VERSION;
    request->api = XR_MAKE_VERSION(1, 0, 0);
    request->find_function = xrGetInstanceProcAddr;
    return XR_SUCCESS;
}

XrResult xrGetInstanceProcAddr(XrInstance instance, const char *name, PFN_xrVoidFunction *function)
{
#define ENTRY(name) {#name, (PFN_xrVoidFunction)(name)},
    static const struct {
        const char *name;
        PFN_xrVoidFunction function;
    } entries[] = {FUNCTIONS(ENTRY)};

    *function = NULL;
    if (strstr(name, "OpenGL") && !(instance && instance->has_opengl))
        return XR_ERROR_FUNCTION_UNSUPPORTED;
    for (size_t i = 0; i < RS_COUNT(entries); i++) {
        if (strcmp(name, entries[i].name) == 0)
            *function = entries[i].function;
    }
    return *function ? XR_SUCCESS : XR_ERROR_FUNCTION_UNSUPPORTED;
}
