#include "tests/headset/runtime.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

XrResult system_check(XrInstance instance, XrSystemId system)
{
    if (!instance->has_system || system != SYSTEM_ID)
        return FAULT(XR_ERROR_SYSTEM_INVALID, "the system is not one that xrGetSystem gave");
    return XR_SUCCESS;
}

XrResult stereo_check(XrViewConfigurationType type)
{
    if (type != XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO)
        return FAULT(XR_ERROR_VIEW_CONFIGURATION_TYPE_UNSUPPORTED, "view configuration %d was not on offer", type);
    return XR_SUCCESS;
}

/* A layer can be loaded and yet not be in the chain. Being called from its code leaves no doubt. */
static bool is_in_validation_layer(const void *code)
{
    Dl_info library;
    return dladdr(code, &library) && strstr(library.dli_fname, "XrApiLayer_core_validation");
}

XrResult xrGetSystem(XrInstance instance, const XrSystemGetInfo *info, XrSystemId *system)
{
    USE(instance, INSTANCE);
    log_event("\"event\":\"get-system\",\"validated\":%s",
              is_in_validation_layer(__builtin_return_address(0)) ? "true" : "false");
    if (info->formFactor != XR_FORM_FACTOR_HEAD_MOUNTED_DISPLAY)
        return XR_ERROR_FORM_FACTOR_UNSUPPORTED;
    if (!instance->world.present)
        return XR_ERROR_FORM_FACTOR_UNAVAILABLE;
    instance->has_system = true;
    *system = SYSTEM_ID;
    return XR_SUCCESS;
}

XrResult xrGetSystemProperties(XrInstance instance, XrSystemId system, XrSystemProperties *properties)
{
    USE(instance, INSTANCE);
    TRY(system_check(instance, system));
    properties->systemId = system;
    properties->vendorId = 0;
    snprintf(properties->systemName, XR_MAX_SYSTEM_NAME_SIZE, "Scripted headset");
    properties->graphicsProperties = (XrSystemGraphicsProperties){MOST_PIXELS_ACROSS, MOST_PIXELS_ACROSS, MOST_LAYERS};
    properties->trackingProperties = (XrSystemTrackingProperties){XR_TRUE, XR_TRUE};
    return XR_SUCCESS;
}

XrResult xrGetOpenGLGraphicsRequirementsKHR(XrInstance instance, XrSystemId system,
                                            XrGraphicsRequirementsOpenGLKHR *requirements)
{
    USE(instance, INSTANCE);
    TRY(system_check(instance, system));
    instance->knows_requirements = true;
    requirements->minApiVersionSupported = XR_MAKE_VERSION(3, 3, 0);
    requirements->maxApiVersionSupported = XR_MAKE_VERSION(4, 6, 0);
    return XR_SUCCESS;
}

XrResult xrEnumerateViewConfigurations(XrInstance instance, XrSystemId system, uint32_t capacity, uint32_t *count,
                                       XrViewConfigurationType *types)
{
    USE(instance, INSTANCE);
    TRY(system_check(instance, system));
    const XrViewConfigurationType stereo = XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO;
    return offer_copy(&stereo, sizeof stereo, 1, capacity, count, types);
}

XrResult xrGetViewConfigurationProperties(XrInstance instance, XrSystemId system, XrViewConfigurationType type,
                                          XrViewConfigurationProperties *properties)
{
    USE(instance, INSTANCE);
    TRY(system_check(instance, system));
    TRY(stereo_check(type));
    properties->viewConfigurationType = type;
    properties->fovMutable = XR_FALSE;
    return XR_SUCCESS;
}

XrResult xrEnumerateViewConfigurationViews(XrInstance instance, XrSystemId system, XrViewConfigurationType type,
                                           uint32_t capacity, uint32_t *count, XrViewConfigurationView *views)
{
    USE(instance, INSTANCE);
    TRY(system_check(instance, system));
    TRY(stereo_check(type));
    TRY(offer(EYES, capacity, count));
    for (size_t eye = 0; capacity && eye < EYES; eye++) {
        XrViewConfigurationView *view = &views[eye];
        if (view->type != XR_TYPE_VIEW_CONFIGURATION_VIEW)
            return FAULT(XR_ERROR_VALIDATION_FAILURE, "an XrViewConfigurationView lacks its type");
        view->recommendedImageRectWidth = view->recommendedImageRectHeight = instance->world.side;
        view->maxImageRectWidth = view->maxImageRectHeight = MOST_PIXELS_ACROSS;
        view->recommendedSwapchainSampleCount = view->maxSwapchainSampleCount = 1;
    }
    return XR_SUCCESS;
}

XrResult xrEnumerateEnvironmentBlendModes(XrInstance instance, XrSystemId system, XrViewConfigurationType type,
                                          uint32_t capacity, uint32_t *count, XrEnvironmentBlendMode *modes)
{
    USE(instance, INSTANCE);
    TRY(system_check(instance, system));
    TRY(stereo_check(type));
    const XrEnvironmentBlendMode opaque = XR_ENVIRONMENT_BLEND_MODE_OPAQUE;
    return offer_copy(&opaque, sizeof opaque, 1, capacity, count, modes);
}
