/* A frame: waited for, begun, located at the time when it will be shown, and ended with its layers. */
#include <math.h>

#include "render3d/headset/parts.h"

static rs_pose pose_of(XrPosef pose)
{
    XrQuaternionf turn = pose.orientation;
    return (rs_pose){{pose.position.x, pose.position.y, pose.position.z}, {turn.x, turn.y, turn.z, turn.w}};
}

bool rs_headset_locate(rs_headset *headset, XrSpace space, rs_pose *pose)
{
    const XrSpaceLocationFlags known = XR_SPACE_LOCATION_POSITION_VALID_BIT | XR_SPACE_LOCATION_ORIENTATION_VALID_BIT;
    XrSpaceLocation location = {XR_TYPE_SPACE_LOCATION};
    if (!RS_XR(headset, xrLocateSpace(space, headset->room, headset->shown_at, &location), "track a pose") ||
        (location.locationFlags & known) != known)
        return false;
    *pose = pose_of(location.pose);
    return true;
}

static bool locate_eyes(rs_headset *headset, rs_wearer *wearer)
{
    const XrViewStateFlags known = XR_VIEW_STATE_POSITION_VALID_BIT | XR_VIEW_STATE_ORIENTATION_VALID_BIT;
    XrViewLocateInfo info = {XR_TYPE_VIEW_LOCATE_INFO,
                             .viewConfigurationType = XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO,
                             .displayTime = headset->shown_at, .space = headset->room};
    XrViewState state = {XR_TYPE_VIEW_STATE};
    XrView *views = headset->views;
    uint32_t count = 0;
    views[RS_LEFT] = views[RS_RIGHT] = (XrView){XR_TYPE_VIEW};
    if (!RS_XR(headset, xrLocateViews(headset->session, &info, &state, RS_SIDES, &count, views), "track the eyes") ||
        count != RS_SIDES || (state.viewStateFlags & known) != known)
        return false;
    for (rs_side side = 0; side < RS_SIDES; side++) {
        XrFovf angles = views[side].fov;
        wearer->eyes[side] = (rs_ocular){
            pose_of(views[side].pose),
            {tanf(angles.angleLeft), tanf(angles.angleUp), tanf(angles.angleRight), tanf(angles.angleDown)}};
    }
    return true;
}

static void submit(rs_headset *headset, const XrCompositionLayerBaseHeader *const *layers, uint32_t count)
{
    XrFrameEndInfo info = {XR_TYPE_FRAME_END_INFO, .displayTime = headset->shown_at,
                           .environmentBlendMode = headset->blending, .layerCount = count, .layers = layers};
    if (headset->in_frame && rs_headset_is_well(headset))
        rs_headset_check(headset, xrEndFrame(headset->session, &info), "show a frame");
    headset->in_frame = false;
    rs_headset_restore_context(headset);
}

void rs_headset_end_blank(rs_headset *headset)
{
    submit(headset, NULL, 0);
}

static rs_headset_turn take_turn(rs_headset *headset, rs_wearer *wearer)
{
    XrFrameState frame = {XR_TYPE_FRAME_STATE};
    if (!headset->running ||
        !RS_XR(headset, xrWaitFrame(headset->session, &(XrFrameWaitInfo){XR_TYPE_FRAME_WAIT_INFO}, &frame),
               "wait for a frame") ||
        !RS_XR(headset, xrBeginFrame(headset->session, &(XrFrameBeginInfo){XR_TYPE_FRAME_BEGIN_INFO}), "begin a frame"))
        return RS_HEADSET_IDLE;
    rs_headset_restore_context(headset);
    headset->in_frame = true;
    headset->shown_at = frame.predictedDisplayTime;
    *wearer = (rs_wearer){.period = frame.predictedDisplayPeriod, .width = headset->width, .height = headset->height};
    if (!frame.shouldRender || !locate_eyes(headset, wearer) ||
        !rs_headset_locate(headset, headset->head, &wearer->head)) {
        rs_headset_end_blank(headset);
        return RS_HEADSET_UNSEEN;
    }
    wearer->recentred = headset->recentring && headset->shown_at >= headset->recentred_at;
    headset->recentring &= !wearer->recentred;
    rs_headset_read_controls(headset, wearer);
    return RS_HEADSET_SEEN;
}

rs_headset_turn rs_headset_begin_frame(rs_headset *headset, rs_wearer *wearer, rs_error *why)
{
    rs_headset_end_blank(headset);
    rs_headset_heed_events(headset);
    rs_headset_turn turn = take_turn(headset, wearer);
    if (rs_headset_is_well(headset))
        return turn;
    *why = headset->failure;
    return RS_HEADSET_GONE;
}

static XrSwapchainSubImage image_of(const rs_chain *chain)
{
    return (XrSwapchainSubImage){chain->swapchain, {.extent = {chain->drawn.width, chain->drawn.height}}};
}

static XrCompositionLayerQuad quad_of(const rs_headset *headset, const rs_chain *chain, rs_slate_place place)
{
    const float *turn = place.pose.rotation;
    rs_point at = place.pose.at;
    return (XrCompositionLayerQuad){XR_TYPE_COMPOSITION_LAYER_QUAD,
                                    .space = headset->room,
                                    .eyeVisibility = XR_EYE_VISIBILITY_BOTH,
                                    .subImage = image_of(chain),
                                    .pose = {{turn[0], turn[1], turn[2], turn[3]}, {at.x, at.y, at.z}},
                                    .size = {place.width, place.width * RS_SLATE_HEIGHT / RS_SLATE_WIDTH}};
}

void rs_headset_end_frame(rs_headset *headset, const rs_slate_place slates[RS_SLATES])
{
    XrCompositionLayerProjectionView views[RS_SIDES];
    for (rs_side side = 0; side < RS_SIDES; side++)
        views[side] = (XrCompositionLayerProjectionView){
            XR_TYPE_COMPOSITION_LAYER_PROJECTION_VIEW, .pose = headset->views[side].pose,
            .fov = headset->views[side].fov, .subImage = image_of(&headset->eyes[side])};
    XrCompositionLayerProjection world = {XR_TYPE_COMPOSITION_LAYER_PROJECTION, .space = headset->room,
                                          .viewCount = RS_SIDES, .views = views};
    XrCompositionLayerQuad quads[RS_SLATES];
    const XrCompositionLayerBaseHeader *layers[1 + RS_SLATES] = {(const XrCompositionLayerBaseHeader *)&world};
    uint32_t count = 1;
    for (size_t slate = 0; slate < RS_SLATES; slate++) {
        quads[slate] = quad_of(headset, &headset->slates[slate], slates[slate]);
        if (slates[slate].width > 0 && headset->slates[slate].released)
            layers[count++] = (const XrCompositionLayerBaseHeader *)&quads[slate];
    }
    submit(headset, layers, count);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}
