/* The controllers' actions, which a runtime lets its user bind anew, and where they lie on the common controllers. */
#include <stdio.h>

#include "render3d/headset/parts.h"

/* How far a trigger or a grip is pulled when it takes hold, and when it lets go again. */
static const float TAKING_HOLD = 0.7F;
static const float LETTING_GO = 0.4F;

typedef struct naming {
    const char *name;
    const char *title;
} naming;

static const naming lever_names[RS_LEVERS] = {
    [RS_LEVER_SCRUB] = {"scrub", "Scrub time"},
    [RS_LEVER_TELEPORT] = {"teleport", "Teleport"},
    [RS_LEVER_SCENE] = {"scene", "Switch scenes"},
    [RS_LEVER_ZOOM] = {"zoom", "Zoom time"},
};

static const naming switch_names[RS_SWITCHES] = {
    [RS_SWITCH_PLAY] = {"play", "Play or pause"},
    [RS_SWITCH_SCALE] = {"scale", "Table or room scale"},
    [RS_SWITCH_SLATES] = {"panels", "Show or hide the panels"},
};

/* Null for what a controller lacks. The paths of switches begin with their hand. */
typedef struct profile {
    const char *name;
    const char *select;
    const char *grab;
    const char *stick;
    const char *switches[RS_SWITCHES];
} profile;

static const profile profiles[] = {
    {"khr/simple_controller", "select/click", "menu/click"},
    {"oculus/touch_controller",
     "trigger/value",
     "squeeze/value",
     "thumbstick",
     {"right/input/a/click", "right/input/b/click", "left/input/x/click"}},
    {"valve/index_controller",
     "trigger/value",
     "squeeze/value",
     "thumbstick",
     {"right/input/a/click", "right/input/b/click", "left/input/a/click"}},
    {"htc/vive_controller",
     "trigger/value",
     "squeeze/click",
     "trackpad",
     {"right/input/menu/click", NULL, "left/input/menu/click"}},
    {"microsoft/motion_controller",
     "trigger/value",
     "squeeze/click",
     "thumbstick",
     {"right/input/menu/click", "right/input/trackpad/click", "left/input/menu/click"}},
};

static const char *const sides[RS_SIDES] = {"left", "right"};

static XrPath path_of(rs_headset *headset, const char *text)
{
    XrPath path = XR_NULL_PATH;
    return RS_XR(headset, xrStringToPath(headset->instance, text, &path), "name a control") ? path : XR_NULL_PATH;
}

static XrAction make_action(rs_headset *headset, XrActionType type, naming names, bool for_each_hand)
{
    rs_controllers *controllers = &headset->controllers;
    XrActionCreateInfo info = {XR_TYPE_ACTION_CREATE_INFO, .actionType = type,
                               .countSubactionPaths = for_each_hand ? RS_SIDES : 0,
                               .subactionPaths = for_each_hand ? controllers->hands : NULL};
    snprintf(info.actionName, sizeof info.actionName, "%s", names.name);
    snprintf(info.localizedActionName, sizeof info.localizedActionName, "%s", names.title);
    XrAction action = XR_NULL_HANDLE;
    return RS_XR(headset, xrCreateAction(controllers->set, &info, &action), "make an action") ? action : XR_NULL_HANDLE;
}

static void suggest(rs_headset *headset, const profile *kind)
{
    const rs_controllers *actions = &headset->controllers;
    rs_arena texts = {0};
    RS_ARRAY(XrActionSuggestedBinding) bindings = {0};
    for (rs_side side = 0; side < RS_SIDES; side++) {
        const XrAction *levers = &actions->levers[side == RS_RIGHT ? RS_LEVER_SCRUB : RS_LEVER_SCENE];
        const struct {
            XrAction action;
            const char *part;
            const char *axis;
        } parts[] = {{actions->aim, "aim/pose", ""},
                     {actions->select, kind->select, ""},
                     {actions->grab, kind->grab, ""},
                     {levers[0], kind->stick, "/x"},
                     {levers[1], kind->stick, "/y"}};
        for (size_t index = 0; index < RS_COUNT(parts) && parts[index].part; index++) {
            const char *path =
                rs_arena_format(&texts, "/user/hand/%s/input/%s%s", sides[side], parts[index].part, parts[index].axis);
            RS_ARRAY_PUSH(bindings, (XrActionSuggestedBinding){parts[index].action, path_of(headset, path)});
        }
    }
    for (rs_switch each = 0; each < RS_SWITCHES; each++)
        if (kind->switches[each])
            RS_ARRAY_PUSH(bindings,
                          (XrActionSuggestedBinding){
                              actions->switches[each],
                              path_of(headset, rs_arena_format(&texts, "/user/hand/%s", kind->switches[each]))});
    XrInteractionProfileSuggestedBinding suggestion = {
        XR_TYPE_INTERACTION_PROFILE_SUGGESTED_BINDING,
        .interactionProfile = path_of(headset, rs_arena_format(&texts, "/interaction_profiles/%s", kind->name)),
        .countSuggestedBindings = (uint32_t)bindings.count, .suggestedBindings = bindings.items};
    /* A runtime that does not know one kind of controller still serves the others. */
    if (rs_headset_is_well(headset))
        xrSuggestInteractionProfileBindings(headset->instance, &suggestion);
    RS_ARRAY_RELEASE(bindings);
    rs_arena_release(&texts);
}

bool rs_headset_make_controls(rs_headset *headset)
{
    rs_controllers *actions = &headset->controllers;
    XrActionSetCreateInfo set = {XR_TYPE_ACTION_SET_CREATE_INFO, .actionSetName = "explore",
                                 .localizedActionSetName = "Explore a trace"};
    if (!RS_XR(headset, xrCreateActionSet(headset->instance, &set, &actions->set), "make its actions"))
        return false;
    actions->hands[RS_LEFT] = path_of(headset, "/user/hand/left");
    actions->hands[RS_RIGHT] = path_of(headset, "/user/hand/right");
    actions->aim = make_action(headset, XR_ACTION_TYPE_POSE_INPUT, (naming){"point", "Point"}, true);
    actions->select = make_action(headset, XR_ACTION_TYPE_FLOAT_INPUT, (naming){"pick", "Pick"}, true);
    actions->grab = make_action(headset, XR_ACTION_TYPE_FLOAT_INPUT, (naming){"grab", "Grab the scene"}, true);
    for (rs_lever lever = 0; lever < RS_LEVERS; lever++)
        actions->levers[lever] = make_action(headset, XR_ACTION_TYPE_FLOAT_INPUT, lever_names[lever], false);
    for (rs_switch each = 0; each < RS_SWITCHES; each++)
        actions->switches[each] = make_action(headset, XR_ACTION_TYPE_BOOLEAN_INPUT, switch_names[each], false);
    for (const profile *kind = profiles; kind < profiles + RS_COUNT(profiles); kind++)
        suggest(headset, kind);
    for (rs_side side = 0; side < RS_SIDES; side++) {
        XrActionSpaceCreateInfo space = {XR_TYPE_ACTION_SPACE_CREATE_INFO, .action = actions->aim,
                                         .subactionPath = actions->hands[side], .poseInActionSpace.orientation.w = 1};
        if (!RS_XR(headset, xrCreateActionSpace(headset->session, &space, &actions->aims[side]), "track the hands"))
            return false;
    }
    XrSessionActionSetsAttachInfo sets = {XR_TYPE_SESSION_ACTION_SETS_ATTACH_INFO, .countActionSets = 1,
                                          .actionSets = &actions->set};
    return RS_XR(headset, xrAttachSessionActionSets(headset->session, &sets), "take the actions");
}

static float amount_of(rs_headset *headset, XrAction action, XrPath hand)
{
    XrActionStateGetInfo info = {XR_TYPE_ACTION_STATE_GET_INFO, .action = action, .subactionPath = hand};
    XrActionStateFloat state = {XR_TYPE_ACTION_STATE_FLOAT};
    bool read = RS_XR(headset, xrGetActionStateFloat(headset->session, &info, &state), "read a controller");
    return read && state.isActive ? state.currentState : 0;
}

static bool is_down(rs_headset *headset, XrAction action)
{
    XrActionStateGetInfo info = {XR_TYPE_ACTION_STATE_GET_INFO, .action = action};
    XrActionStateBoolean state = {XR_TYPE_ACTION_STATE_BOOLEAN};
    return RS_XR(headset, xrGetActionStateBoolean(headset->session, &info, &state), "read a controller") &&
           state.isActive && state.currentState;
}

static bool holds(rs_headset *headset, XrAction action, rs_side side, bool held)
{
    return amount_of(headset, action, headset->controllers.hands[side]) > (held ? LETTING_GO : TAKING_HOLD);
}

void rs_headset_read_controls(rs_headset *headset, rs_wearer *wearer)
{
    rs_controllers *actions = &headset->controllers;
    XrActiveActionSet active = {actions->set};
    XrActionsSyncInfo info = {XR_TYPE_ACTIONS_SYNC_INFO, .countActiveActionSets = 1, .activeActionSets = &active};
    XrResult result = xrSyncActions(headset->session, &info);
    wearer->focused = rs_headset_check(headset, result, "read the controllers") && result != XR_SESSION_NOT_FOCUSED;
    for (rs_side side = 0; side < RS_SIDES; side++) {
        rs_hand *hand = &wearer->hands[side];
        hand->tracked = wearer->focused && rs_headset_locate(headset, actions->aims[side], &hand->aim);
        hand->selecting = hand->tracked && holds(headset, actions->select, side, actions->last[side].selecting);
        hand->grabbing = hand->tracked && holds(headset, actions->grab, side, actions->last[side].grabbing);
        actions->last[side] = *hand;
    }
    for (rs_lever lever = 0; lever < RS_LEVERS && wearer->focused; lever++)
        wearer->levers[lever] = amount_of(headset, actions->levers[lever], XR_NULL_PATH);
    for (rs_switch each = 0; each < RS_SWITCHES && wearer->focused; each++)
        wearer->switches[each] = is_down(headset, actions->switches[each]);
}
