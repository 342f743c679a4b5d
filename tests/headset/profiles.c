/* The components that OpenXR 1.0 lists for each controller. */
#include "tests/headset/runtime.h"

#include <string.h>

typedef struct controller {
    const char *profile;
    const char *both;        /* what follows "input/", each with a space after it */
    const char *only[HANDS]; /* likewise */
} controller;

#define POSES "grip/pose aim/pose "

static const controller controllers[] = {
    {"/interaction_profiles/khr/simple_controller", POSES "select/click menu/click "},
    {"/interaction_profiles/oculus/touch_controller",
     POSES "squeeze/value trigger/value trigger/touch thumbstick/x thumbstick/y thumbstick/click thumbstick/touch "
           "thumbrest/touch ",
     {"x/click x/touch y/click y/touch menu/click ", "a/click a/touch b/click b/touch system/click "}},
    {"/interaction_profiles/valve/index_controller",
     POSES "system/click system/touch a/click a/touch b/click b/touch squeeze/value squeeze/force trigger/click "
           "trigger/value trigger/touch thumbstick/x thumbstick/y thumbstick/click thumbstick/touch trackpad/x "
           "trackpad/y trackpad/force trackpad/touch "},
    {"/interaction_profiles/htc/vive_controller",
     POSES "system/click squeeze/click menu/click trigger/click trigger/value trackpad/x trackpad/y trackpad/click "
           "trackpad/touch "},
    {"/interaction_profiles/microsoft/motion_controller",
     POSES "menu/click squeeze/click trigger/value thumbstick/x thumbstick/y thumbstick/click trackpad/x trackpad/y "
           "trackpad/click trackpad/touch "},
};

static const controller *find(const char *profile)
{
    for (size_t i = 0; i < RS_COUNT(controllers); i++) {
        if (strcmp(controllers[i].profile, profile) == 0)
            return &controllers[i];
    }
    return NULL;
}

/* Whether an entry begins with `start`, followed by `end`. */
static bool lists(const char *list, const char *start, char end)
{
    size_t length = strlen(start);
    for (; list && *list; list += strcspn(list, " ") + 1) {
        if (strncmp(list, start, length) == 0 && list[length] == end)
            return true;
    }
    return false;
}

static bool has_input(const char *profile, const char *text, char end)
{
    const controller *known = find(profile);
    const char *rest = NULL;
    user hand = path_hand(text, &rest);
    if (!known || hand == USER_UNKNOWN || strncmp(rest, "input/", strlen("input/")) != 0)
        return false;
    rest += strlen("input/");
    return lists(known->both, rest, end) || lists(known->only[hand], rest, end);
}

bool profile_is_known(const char *profile)
{
    return find(profile) != NULL;
}

bool profile_has(const char *profile, const char *component)
{
    return has_input(profile, component, ' ');
}

bool profile_allows(const char *profile, const char *text)
{
    const char *rest = NULL;
    if (path_hand(text, &rest) != USER_UNKNOWN && strcmp(rest, "output/haptic") == 0)
        return true;
    return has_input(profile, text, ' ') || has_input(profile, text, '/');
}
