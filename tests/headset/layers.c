#include "tests/headset/runtime.h"

#include <math.h>
#include <stdio.h>

static XrResult check_child(XrSession session, const void *handle, kind kind)
{
    TRY(object_check(handle, kind, "xrEndFrame"));
    if (((const object *)handle)->session != session)
        return FAULT(XR_ERROR_VALIDATION_FAILURE, "a layer has a space or swapchain of another session");
    return XR_SUCCESS;
}

static XrResult check_image(XrSession session, const XrSwapchainSubImage *image, XrPosef pose)
{
    TRY(check_child(session, image->swapchain, SWAPCHAIN));
    if (!image->swapchain->released)
        return FAULT(XR_ERROR_LAYER_INVALID, "a layer's swapchain has no released image");
    if (image->imageArrayIndex)
        return FAULT(XR_ERROR_VALIDATION_FAILURE, "a layer's array index is beyond its swapchain");
    XrOffset2Di corner = image->imageRect.offset;
    XrExtent2Di size = image->imageRect.extent;
    if (corner.x < 0 || corner.y < 0 || size.width <= 0 || size.height <= 0 ||
        size.width > image->swapchain->width - corner.x || size.height > image->swapchain->height - corner.y)
        return FAULT(XR_ERROR_SWAPCHAIN_RECT_INVALID, "a layer's rectangle is empty or not within its swapchain");
    if (!pose_is_valid(pose))
        return FAULT(XR_ERROR_POSE_INVALID, "a layer's pose is not finite or has no unit quaternion");
    return XR_SUCCESS;
}

static bool fov_is_near(XrFovf one, XrFovf other)
{
    return fabsf(one.angleLeft - other.angleLeft) + fabsf(one.angleRight - other.angleRight) +
               fabsf(one.angleUp - other.angleUp) + fabsf(one.angleDown - other.angleDown) <
           1e-4f;
}

static XrResult check_projection(XrSession session, const XrCompositionLayerProjection *layer, XrPosef origin)
{
    if (layer->viewCount != EYES)
        return FAULT(XR_ERROR_VALIDATION_FAILURE, "a projection layer has %u views", layer->viewCount);
    for (size_t eye = 0; eye < EYES; eye++) {
        const XrCompositionLayerProjectionView *view = &layer->views[eye];
        if (view->type != XR_TYPE_COMPOSITION_LAYER_PROJECTION_VIEW)
            return FAULT(XR_ERROR_VALIDATION_FAILURE, "an XrCompositionLayerProjectionView lacks its type");
        TRY(check_image(session, &view->subImage, view->pose));
        if (!session->has_located || !pose_is_near(pose_compose(origin, view->pose), session->located[eye]))
            log_fault("the pose of view %zu is not the one last located", eye);
        if (!fov_is_near(view->fov, eye_fov(eye)))
            log_fault("the field of view %zu is not the one last located", eye);
    }
    return XR_SUCCESS;
}

static XrResult check_quad(XrSession session, const XrCompositionLayerQuad *quad)
{
    if (!(quad->size.width > 0 && quad->size.height > 0 && isfinite(quad->size.width * quad->size.height)))
        return FAULT(XR_ERROR_VALIDATION_FAILURE, "a quad's size is not positive and finite");
    return check_image(session, &quad->subImage, quad->pose);
}

XrResult layers_check(XrSession session, const XrFrameEndInfo *info)
{
    if (info->layerCount > MOST_LAYERS)
        return FAULT(XR_ERROR_LAYER_LIMIT_EXCEEDED, "the frame has %u layers", info->layerCount);
    for (uint32_t i = 0; i < info->layerCount; i++) {
        const XrCompositionLayerBaseHeader *layer = info->layers[i];
        if (!layer ||
            (layer->type != XR_TYPE_COMPOSITION_LAYER_PROJECTION && layer->type != XR_TYPE_COMPOSITION_LAYER_QUAD))
            return FAULT(XR_ERROR_LAYER_INVALID, "layer %u is neither a projection nor a quad", i);
        TRY(check_child(session, layer->space, SPACE));
        XrPosef origin = space_in_stage(layer->space, info->displayTime).pose;
        TRY(layer->type == XR_TYPE_COMPOSITION_LAYER_QUAD ? check_quad(session, (const void *)layer)
                                                          : check_projection(session, (const void *)layer, origin));
    }
    return XR_SUCCESS;
}

/* `more` holds the members that only this kind of layer has. */
static void save_image(const XrFrameEndInfo *info, uint32_t index, size_t view, const XrSwapchainSubImage *image,
                       XrPosef pose, const char *more)
{
    const XrCompositionLayerBaseHeader *layer = info->layers[index];
    char name[64];
    snprintf(name, sizeof name, "image-%u-%zu", index, view);
    swapchain_save(image->swapchain, name);

    XrPosef placed = pose_compose(space_in_stage(layer->space, info->displayTime).pose, pose);
    XrRect2Di part = image->imageRect;
    log_event("\"event\":\"image\",\"file\":\"%s\",\"layer\":%u,\"flags\":%u,\"srgb\":%d,\"row\":%d,"
              "\"rect\":[%d,%d,%d,%d],\"at\":[%.7f,%.7f,%.7f],\"turn\":[%.7f,%.7f,%.7f,%.7f],%s",
              name, index, (unsigned)layer->layerFlags, image->swapchain->format == GL_SRGB8_ALPHA8,
              image->swapchain->width, part.offset.x, part.offset.y, part.extent.width, part.extent.height,
              placed.position.x, placed.position.y, placed.position.z, placed.orientation.x, placed.orientation.y,
              placed.orientation.z, placed.orientation.w, more);
}

static void save_layer(const XrFrameEndInfo *info, uint32_t index)
{
    char more[256];
    if (info->layers[index]->type == XR_TYPE_COMPOSITION_LAYER_QUAD) {
        const XrCompositionLayerQuad *quad = (const void *)info->layers[index];
        snprintf(more, sizeof more, "\"size\":[%.7f,%.7f],\"visibility\":%d", quad->size.width, quad->size.height,
                 quad->eyeVisibility);
        save_image(info, index, 0, &quad->subImage, quad->pose, more);
        return;
    }
    const XrCompositionLayerProjection *projection = (const void *)info->layers[index];
    for (size_t eye = 0; eye < EYES; eye++) {
        const XrCompositionLayerProjectionView *view = &projection->views[eye];
        snprintf(more, sizeof more, "\"angles\":[%.7f,%.7f,%.7f,%.7f]", view->fov.angleLeft, view->fov.angleRight,
                 view->fov.angleUp, view->fov.angleDown);
        save_image(info, index, eye, &view->subImage, view->pose, more);
    }
}

void layers_log(XrSession session, const XrFrameEndInfo *info)
{
    world *setting = &session->object.instance->world;
    bool shoots = setting->wants_shot && info->layerCount;
    XrExtent2Di size = {0};
    for (uint32_t i = 0; i < info->layerCount; i++) {
        if (info->layers[i]->type == XR_TYPE_COMPOSITION_LAYER_PROJECTION)
            size = ((const XrCompositionLayerProjection *)info->layers[i])->views[0].subImage.imageRect.extent;
        if (shoots)
            save_layer(info, i);
    }
    log_event("\"event\":\"frame\",\"layers\":%u,\"width\":%d,\"height\":%d", info->layerCount, size.width,
              size.height);
    if (shoots) {
        setting->wants_shot = false;
        log_event("\"event\":\"shot\"");
    }
}
