/* From the controllers to the states of actions. The priorities of action sets are not heeded. */
#include "tests/headset/runtime.h"

#include <math.h>

static XrResult check_attached(XrSession session, XrActionSet set)
{
    if (set->attached_to != session)
        return FAULT(XR_ERROR_ACTIONSET_NOT_ATTACHED, "the action set %s is not attached", set->names.plain);
    if (session->has_run && !session->running)
        log_fault("input was read after xrEndSession");
    return XR_SUCCESS;
}

static bool is_synced(XrInstance instance, const XrActionsSyncInfo *info, const binding *bound)
{
    if (bound->action->users && !(bound->action->users & 1u << bound->hand))
        return false;
    for (uint32_t i = 0; i < info->countActiveActionSets; i++) {
        user named;
        path_user(instance, info->activeActionSets[i].subactionPath, ~0u, &named);
        if (info->activeActionSets[i].actionSet == bound->action->set && (named == USER_ANY || named == bound->hand))
            return true;
    }
    return false;
}

static XrVector2f value_of(XrInstance instance, const binding *bound)
{
    const path *x = &instance->paths[bound->x - 1];
    if (bound->action->type == XR_ACTION_TYPE_BOOLEAN_INPUT)
        return (XrVector2f){x->pressed ? 1.0f : 0.0f, 0};
    return (XrVector2f){x->value, bound->y ? instance->paths[bound->y - 1].value : 0};
}

/* Of several inputs, the one that is furthest from rest counts. */
static reading read_inputs(XrInstance instance, const XrActionsSyncInfo *info, XrAction action, user named)
{
    reading read = {0};
    for (size_t i = 0; i < instance->binding_count; i++) {
        const binding *bound = &instance->bindings[i];
        if (bound->action != action || (named != USER_ANY && named != bound->hand) || !is_synced(instance, info, bound))
            continue;
        if (!read.active)
            read.hand = bound->hand;
        read.active = true;
        XrVector2f value = value_of(instance, bound);
        if (hypotf(value.x, value.y) > hypotf(read.value.x, read.value.y))
            read.value = value;
    }
    return read;
}

static void sync_action(XrInstance instance, const XrActionsSyncInfo *info, XrAction action, bool focused)
{
    for (user named = 0; named <= USER_ANY; named++) {
        reading before = action->readings[named];
        reading read = focused ? read_inputs(instance, info, action, named) : (reading){0};
        if (read.active) {
            read.changed = before.active && (read.value.x != before.value.x || read.value.y != before.value.y);
            read.change_time = read.changed || !before.active ? now() : before.change_time;
        }
        action->readings[named] = read;
    }
}

XrResult xrSyncActions(XrSession session, const XrActionsSyncInfo *info)
{
    USE(session, SESSION);
    XrInstance instance = session->object.instance;
    for (uint32_t i = 0; i < info->countActiveActionSets; i++) {
        XrActiveActionSet active = info->activeActionSets[i];
        user named;
        CHECK(active.actionSet, ACTION_SET);
        TRY(check_attached(session, active.actionSet));
        TRY(path_user(instance, active.subactionPath, active.actionSet->users, &named));
    }

    bool focused = session->state == XR_SESSION_STATE_FOCUSED;
    for (object *each = instance->object.next; each; each = each->next) {
        if (each->kind == ACTION)
            sync_action(instance, info, (XrAction)each, focused);
    }
    if (focused && instance->has_bindings && !session->has_profile) {
        session->has_profile = true;
        event_queue(instance, (event){.profile = {XR_TYPE_EVENT_DATA_INTERACTION_PROFILE_CHANGED, NULL, session}});
    }
    return focused || session->loss ? session_success(session) : XR_SESSION_NOT_FOCUSED;
}

XrResult xrGetCurrentInteractionProfile(XrSession session, XrPath id, XrInteractionProfileState *state)
{
    USE(session, SESSION);
    if (!session->has_attached)
        return FAULT(XR_ERROR_ACTIONSET_NOT_ATTACHED, "the profile was asked for before action sets were attached");
    XrInstance instance = session->object.instance;
    user named;
    TRY(path_user(instance, id, ~0u, &named));
    if (named == USER_ANY)
        return FAULT(XR_ERROR_PATH_INVALID, "the profile of the null path was asked for");
    bool held = session->has_profile && named <= USER_RIGHT;
    state->interactionProfile = held ? path_intern(instance, instance->world.profile) : XR_NULL_PATH;
    return session_success(session);
}

static XrResult look_up(XrSession session, const XrActionStateGetInfo *info, XrActionType type, reading *read,
                        const char *function)
{
    TRY(object_use(session, SESSION, function));
    XrAction action = info->action;
    TRY(object_check(action, ACTION, function));
    TRY(check_attached(session, action->set));
    if (action->type != type)
        return FAULT(XR_ERROR_ACTION_TYPE_MISMATCH, "%s does not fit the type of the action %s", function,
                     action->names.plain);
    user named;
    TRY(path_user(session->object.instance, info->subactionPath, action->users, &named));
    *read = session->running ? action->readings[named] : (reading){0};
    return XR_SUCCESS;
}

XrResult xrGetActionStateBoolean(XrSession session, const XrActionStateGetInfo *info, XrActionStateBoolean *state)
{
    reading read = {0};
    TRY(look_up(session, info, XR_ACTION_TYPE_BOOLEAN_INPUT, &read, __func__));
    *state = (XrActionStateBoolean){state->type,  state->next,      read.value.x != 0,
                                    read.changed, read.change_time, read.active};
    return session_success(session);
}

XrResult xrGetActionStateFloat(XrSession session, const XrActionStateGetInfo *info, XrActionStateFloat *state)
{
    reading read = {0};
    TRY(look_up(session, info, XR_ACTION_TYPE_FLOAT_INPUT, &read, __func__));
    *state = (XrActionStateFloat){state->type, state->next, read.value.x, read.changed, read.change_time, read.active};
    return session_success(session);
}

XrResult xrGetActionStateVector2f(XrSession session, const XrActionStateGetInfo *info, XrActionStateVector2f *state)
{
    reading read = {0};
    TRY(look_up(session, info, XR_ACTION_TYPE_VECTOR2F_INPUT, &read, __func__));
    *state = (XrActionStateVector2f){state->type, state->next, read.value, read.changed, read.change_time, read.active};
    return session_success(session);
}

XrResult xrGetActionStatePose(XrSession session, const XrActionStateGetInfo *info, XrActionStatePose *state)
{
    reading read = {0};
    TRY(look_up(session, info, XR_ACTION_TYPE_POSE_INPUT, &read, __func__));
    state->isActive = read.active;
    return session_success(session);
}
