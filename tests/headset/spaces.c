#include "tests/headset/runtime.h"

#include <math.h>

#define DEGREE ((float)M_PI / 180)
#define EYE_DISTANCE_M 0.064f

/* For what is not tracked, so that an application that reads it in spite of the flags does not get away with it. */
static const XrPosef nowhere = {{NAN, NAN, NAN, NAN}, {NAN, NAN, NAN}};

XrFovf eye_fov(size_t eye)
{
    const float outward = 48 * DEGREE, inward = 42 * DEGREE;
    return (XrFovf){eye ? -inward : -outward, eye ? outward : inward, 43 * DEGREE, -47 * DEGREE};
}

static tracked origin_of(XrSpace space, XrTime time)
{
    const world *setting = &space->object.instance->world;
    if (space->action) {
        const reading *last = &space->action->readings[space->user];
        bool active = last->active && space->action->set->attached_to == space->object.session;
        return active ? setting->hands[last->hand] : (tracked){POSE_IDENTITY, false};
    }
    if (space->type == XR_REFERENCE_SPACE_TYPE_VIEW)
        return setting->head;
    if (space->type == XR_REFERENCE_SPACE_TYPE_LOCAL)
        return (tracked){time < setting->recentered ? setting->local_before : setting->local, true};
    return (tracked){POSE_IDENTITY, true};
}

tracked space_in_stage(XrSpace space, XrTime time)
{
    tracked origin = origin_of(space, time);
    return (tracked){pose_compose(origin.pose, space->offset), origin.valid};
}

XrResult xrEnumerateReferenceSpaces(XrSession session, uint32_t capacity, uint32_t *count,
                                    XrReferenceSpaceType *offered)
{
    USE(session, SESSION);
    static const XrReferenceSpaceType types[] = {XR_REFERENCE_SPACE_TYPE_VIEW, XR_REFERENCE_SPACE_TYPE_LOCAL,
                                                 XR_REFERENCE_SPACE_TYPE_STAGE};
    TRY(offer_copy(types, sizeof *types, session->object.instance->world.has_stage ? 3 : 2, capacity, count, offered));
    return session_success(session);
}

static XrResult create_space(XrSession session, struct XrSpace_T wanted, XrSpace *made)
{
    if (!pose_is_valid(wanted.offset))
        return FAULT(XR_ERROR_POSE_INVALID, "a space's pose is not finite or has no unit quaternion");
    *made = object_create(&session->object, SPACE, sizeof wanted);
    wanted.object = (*made)->object;
    **made = wanted;
    return session_success(session);
}

XrResult xrCreateReferenceSpace(XrSession session, const XrReferenceSpaceCreateInfo *info, XrSpace *made)
{
    USE(session, SESSION);
    XrReferenceSpaceType type = info->referenceSpaceType;
    /* No fault: trying is a fair way to learn whether there is a stage. */
    if (type > XR_REFERENCE_SPACE_TYPE_STAGE ||
        (type == XR_REFERENCE_SPACE_TYPE_STAGE && !session->object.instance->world.has_stage))
        return XR_ERROR_REFERENCE_SPACE_UNSUPPORTED;
    return create_space(session, (struct XrSpace_T){.type = type, .offset = info->poseInReferenceSpace}, made);
}

XrResult xrCreateActionSpace(XrSession session, const XrActionSpaceCreateInfo *info, XrSpace *made)
{
    USE(session, SESSION);
    CHECK(info->action, ACTION);
    if (info->action->type != XR_ACTION_TYPE_POSE_INPUT)
        return FAULT(XR_ERROR_ACTION_TYPE_MISMATCH, "the action %s has no pose", info->action->names.plain);
    struct XrSpace_T wanted = {.action = info->action, .offset = info->poseInActionSpace};
    TRY(path_user(session->object.instance, info->subactionPath, info->action->users, &wanted.user));
    return create_space(session, wanted, made);
}

XrResult xrDestroySpace(XrSpace space)
{
    CHECK(space, SPACE);
    space->object.destroyed = true;
    return XR_SUCCESS;
}

XrResult xrLocateSpace(XrSpace space, XrSpace base, XrTime time, XrSpaceLocation *location)
{
    USE(space, SPACE);
    CHECK(base, SPACE);
    if (time <= 0)
        return FAULT(XR_ERROR_TIME_INVALID, "a space was located at a time that is not valid");
    tracked wanted = space_in_stage(space, time), origin = space_in_stage(base, time);
    location->locationFlags = 0;
    location->pose = nowhere;
    if (wanted.valid && origin.valid) {
        location->locationFlags = XR_SPACE_LOCATION_ORIENTATION_VALID_BIT | XR_SPACE_LOCATION_POSITION_VALID_BIT |
                                  XR_SPACE_LOCATION_ORIENTATION_TRACKED_BIT | XR_SPACE_LOCATION_POSITION_TRACKED_BIT;
        location->pose = pose_relative(origin.pose, wanted.pose);
    }
    return session_success(space->object.session);
}

XrResult xrLocateViews(XrSession session, const XrViewLocateInfo *info, XrViewState *state, uint32_t capacity,
                       uint32_t *count, XrView *views)
{
    USE(session, SESSION);
    CHECK(info->space, SPACE);
    TRY(stereo_check(info->viewConfigurationType));
    if (!session->has_run)
        return FAULT(XR_ERROR_VALIDATION_FAILURE, "views were located before xrBeginSession");
    if (info->displayTime <= 0)
        return FAULT(XR_ERROR_TIME_INVALID, "views were located at a time that is not valid");
    TRY(offer(EYES, capacity, count));

    tracked head = session->object.instance->world.head, origin = space_in_stage(info->space, info->displayTime);
    bool valid = head.valid && origin.valid;
    state->viewStateFlags = valid ? XR_VIEW_STATE_ORIENTATION_VALID_BIT | XR_VIEW_STATE_POSITION_VALID_BIT |
                                        XR_VIEW_STATE_ORIENTATION_TRACKED_BIT | XR_VIEW_STATE_POSITION_TRACKED_BIT
                                  : 0;
    for (size_t eye = 0; capacity && eye < EYES; eye++) {
        if (views[eye].type != XR_TYPE_VIEW)
            return FAULT(XR_ERROR_VALIDATION_FAILURE, "an XrView lacks its type");
        views[eye].fov = eye_fov(eye);
        views[eye].pose = nowhere;
        if (!valid)
            continue;
        XrPosef in_head = {.orientation.w = 1, .position.x = eye ? EYE_DISTANCE_M / 2 : -EYE_DISTANCE_M / 2};
        session->located[eye] = pose_compose(head.pose, in_head);
        session->has_located = true;
        views[eye].pose = pose_relative(origin.pose, session->located[eye]);
    }
    return session_success(session);
}
