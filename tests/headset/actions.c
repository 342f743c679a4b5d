/* Actions and their bindings, up to the moment when they are attached. */
#include "tests/headset/runtime.h"

#include <stdio.h>
#include <string.h>

/* Those of an object that lives in `set`, or, without one, those of a set. */
static const names *sibling_names(const object *each, XrActionSet set)
{
    if (each->destroyed || each->kind != (set ? ACTION : ACTION_SET))
        return NULL;
    if (!set)
        return &((const struct XrActionSet_T *)each)->names;
    const struct XrAction_T *action = (const struct XrAction_T *)each;
    return action->set == set ? &action->names : NULL;
}

static XrResult take_names(XrInstance instance, XrActionSet set, const char *plain, const char *localized, names *taken)
{
    if (!memchr(plain, 0, sizeof taken->plain) || !memchr(localized, 0, sizeof taken->localized))
        return FAULT(XR_ERROR_VALIDATION_FAILURE, "the name of an action or set does not end");
    if (!*plain)
        return FAULT(XR_ERROR_NAME_INVALID, "an action or set has no name");
    if (!*localized)
        return FAULT(XR_ERROR_LOCALIZED_NAME_INVALID, "'%s' has no localized name", plain);
    if (!path_is_name(plain, strlen(plain)))
        return FAULT(XR_ERROR_PATH_FORMAT_INVALID, "the name '%s' is not well formed", plain);
    for (const object *each = &instance->object; each; each = each->next) {
        const names *other = sibling_names(each, set);
        if (other && strcmp(other->plain, plain) == 0)
            return FAULT(XR_ERROR_NAME_DUPLICATED, "the name '%s' is used twice", plain);
        if (other && strcmp(other->localized, localized) == 0)
            return FAULT(XR_ERROR_LOCALIZED_NAME_DUPLICATED, "the localized name '%s' is used twice", localized);
    }
    memcpy(taken->plain, plain, sizeof taken->plain);
    memcpy(taken->localized, localized, sizeof taken->localized);
    return XR_SUCCESS;
}

XrResult xrCreateActionSet(XrInstance instance, const XrActionSetCreateInfo *info, XrActionSet *made)
{
    USE(instance, INSTANCE);
    names taken;
    TRY(take_names(instance, NULL, info->actionSetName, info->localizedActionSetName, &taken));
    *made = object_create(&instance->object, ACTION_SET, sizeof(struct XrActionSet_T));
    (*made)->names = taken;
    return XR_SUCCESS;
}

XrResult xrDestroyActionSet(XrActionSet set)
{
    CHECK(set, ACTION_SET);
    for (object *each = &set->object.instance->object; each; each = each->next) {
        if (sibling_names(each, set))
            each->destroyed = true;
    }
    set->object.destroyed = true;
    return XR_SUCCESS;
}

XrResult xrCreateAction(XrActionSet set, const XrActionCreateInfo *info, XrAction *made)
{
    USE(set, ACTION_SET);
    if (set->attached_to)
        return FAULT(XR_ERROR_ACTIONSETS_ALREADY_ATTACHED, "an action was added to a set that is already attached");
    names taken;
    TRY(take_names(set->object.instance, set, info->actionName, info->localizedActionName, &taken));
    unsigned users = 0;
    for (uint32_t i = 0; i < info->countSubactionPaths; i++) {
        user named;
        TRY(path_user(set->object.instance, info->subactionPaths[i], ~users, &named));
        if (named == USER_ANY)
            return FAULT(XR_ERROR_PATH_INVALID, "the action %s has a null subaction path", taken.plain);
        users |= 1u << named;
    }

    XrAction action = object_create(&set->object, ACTION, sizeof(struct XrAction_T));
    action->names = taken;
    action->set = set;
    action->type = info->actionType;
    action->users = users;
    set->users |= users;
    *made = action;
    return XR_SUCCESS;
}

XrResult xrDestroyAction(XrAction action)
{
    CHECK(action, ACTION);
    action->object.destroyed = true;
    return XR_SUCCESS;
}

/* XR_NULL_PATH if the controller in the wearer's hands lacks it. */
static XrPath component(XrInstance instance, const char *start, const char *end)
{
    char text[2 * XR_MAX_PATH_LENGTH];
    snprintf(text, sizeof text, "%s%s", start, end);
    return profile_has(instance->world.profile, text) ? path_intern(instance, text) : XR_NULL_PATH;
}

static XrPath scalar(XrInstance instance, const char *text, const char *first_choice, const char *second_choice)
{
    const char *const ends[] = {"", first_choice, second_choice};
    XrPath found = XR_NULL_PATH;
    for (size_t i = 0; !found && i < RS_COUNT(ends); i++)
        found = component(instance, text, ends[i]);
    return found;
}

/* Its `x` is null if the input cannot be turned into the action's type, which leaves the action unbound. */
static binding resolve(XrInstance instance, XrAction action, const char *text)
{
    const char *rest = NULL;
    binding made = {.action = action, .hand = path_hand(text, &rest)};
    bool is_pose = strstr(text, "/input/grip") || strstr(text, "/input/aim");
    if (is_pose != (action->type == XR_ACTION_TYPE_POSE_INPUT))
        return made;
    if (is_pose) {
        made.x = path_intern(instance, text);
    } else if (action->type == XR_ACTION_TYPE_BOOLEAN_INPUT) {
        made.x = scalar(instance, text, "/click", "/value");
    } else if (action->type == XR_ACTION_TYPE_FLOAT_INPUT) {
        made.x = scalar(instance, text, "/value", "/click");
    } else if (action->type == XR_ACTION_TYPE_VECTOR2F_INPUT) {
        made.x = component(instance, text, "/x");
        made.y = component(instance, text, "/y");
    }
    return made;
}

static XrResult check_suggestion(XrInstance instance, const char *profile, XrActionSuggestedBinding suggestion)
{
    TRY(object_check(suggestion.action, ACTION, "xrSuggestInteractionProfileBindings"));
    if (suggestion.action->set->attached_to)
        return FAULT(XR_ERROR_ACTIONSETS_ALREADY_ATTACHED, "a binding was suggested after its set had been attached");
    const path *input = path_find(instance, suggestion.binding);
    if (!input)
        return FAULT(XR_ERROR_PATH_INVALID, "a binding's path did not come from xrStringToPath");
    if (!profile_allows(profile, input->text))
        return FAULT(XR_ERROR_PATH_UNSUPPORTED, "%s has no %s", profile, input->text);
    return XR_SUCCESS;
}

XrResult xrSuggestInteractionProfileBindings(XrInstance instance, const XrInteractionProfileSuggestedBinding *info)
{
    USE(instance, INSTANCE);
    const path *profile = path_find(instance, info->interactionProfile);
    if (!profile)
        return FAULT(XR_ERROR_PATH_INVALID, "a profile's path did not come from xrStringToPath");
    if (!profile_is_known(profile->text))
        return FAULT(XR_ERROR_PATH_UNSUPPORTED, "%s is not a profile that this runtime knows", profile->text);
    if (!info->countSuggestedBindings || info->countSuggestedBindings > MOST_BINDINGS)
        return FAULT(XR_ERROR_VALIDATION_FAILURE, "%u bindings were suggested", info->countSuggestedBindings);
    for (uint32_t i = 0; i < info->countSuggestedBindings; i++)
        TRY(check_suggestion(instance, profile->text, info->suggestedBindings[i]));
    if (strcmp(profile->text, instance->world.profile) != 0)
        return XR_SUCCESS;

    instance->has_bindings = true;
    instance->binding_count = 0;
    for (uint32_t i = 0; i < info->countSuggestedBindings; i++) {
        XrActionSuggestedBinding suggestion = info->suggestedBindings[i];
        binding made = resolve(instance, suggestion.action, instance->paths[suggestion.binding - 1].text);
        if (made.x)
            instance->bindings[instance->binding_count++] = made;
    }
    return XR_SUCCESS;
}

XrResult xrAttachSessionActionSets(XrSession session, const XrSessionActionSetsAttachInfo *info)
{
    USE(session, SESSION);
    if (session->has_attached)
        return FAULT(XR_ERROR_ACTIONSETS_ALREADY_ATTACHED, "action sets were attached to the session twice");
    for (uint32_t i = 0; i < info->countActionSets; i++)
        CHECK(info->actionSets[i], ACTION_SET);
    for (uint32_t i = 0; i < info->countActionSets; i++)
        info->actionSets[i]->attached_to = session;
    for (object *each = &session->object.instance->object; each; each = each->next) {
        if (each->kind == ACTION)
            memset(((XrAction)each)->readings, 0, sizeof((XrAction)each)->readings);
    }
    session->has_attached = true;
    return session_success(session);
}
