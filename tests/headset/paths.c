#include "tests/headset/runtime.h"

#include <stdio.h>
#include <string.h>

static const char *const user_paths[] = {
    [USER_LEFT] = "/user/hand/left",
    [USER_RIGHT] = "/user/hand/right",
    [USER_HEAD] = "/user/head",
    [USER_GAMEPAD] = "/user/gamepad",
};

bool path_is_name(const char *text, size_t length)
{
    return strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-_.") >= length && strspn(text, ".") < length;
}

static bool is_well_formed(const char *text)
{
    if (*text != '/' || strlen(text) >= XR_MAX_PATH_LENGTH)
        return false;
    while (*text) {
        size_t length = strcspn(++text, "/");
        if (!path_is_name(text, length))
            return false;
        text += length;
    }
    return true;
}

XrPath path_intern(XrInstance instance, const char *text)
{
    for (size_t i = 0; i < instance->path_count; i++) {
        if (strcmp(instance->paths[i].text, text) == 0)
            return i + 1;
    }
    if (instance->path_count == MOST_PATHS)
        return XR_NULL_PATH;
    snprintf(instance->paths[instance->path_count].text, XR_MAX_PATH_LENGTH, "%s", text);
    return ++instance->path_count;
}

path *path_find(XrInstance instance, XrPath id)
{
    return id && id <= instance->path_count ? &instance->paths[id - 1] : NULL;
}

XrResult path_user(XrInstance instance, XrPath id, unsigned users, user *found)
{
    *found = USER_ANY;
    if (id == XR_NULL_PATH)
        return XR_SUCCESS;
    const path *given = path_find(instance, id);
    if (!given)
        return FAULT(XR_ERROR_PATH_INVALID, "a subaction path did not come from xrStringToPath");
    for (user each = 0; each < USER_ANY; each++) {
        if ((users & 1u << each) && strcmp(given->text, user_paths[each]) == 0) {
            *found = each;
            return XR_SUCCESS;
        }
    }
    return FAULT(XR_ERROR_PATH_UNSUPPORTED, "%s is not a subaction path that may be used here", given->text);
}

user path_hand(const char *text, const char **rest)
{
    for (user hand = USER_LEFT; hand <= USER_RIGHT; hand++) {
        size_t length = strlen(user_paths[hand]);
        if (strncmp(text, user_paths[hand], length) == 0 && text[length] == '/') {
            *rest = text + length + 1;
            return hand;
        }
    }
    return USER_UNKNOWN;
}

XrResult xrStringToPath(XrInstance instance, const char *text, XrPath *id)
{
    USE(instance, INSTANCE);
    if (!is_well_formed(text))
        return FAULT(XR_ERROR_PATH_FORMAT_INVALID, "the path '%s' is not well formed", text);
    *id = path_intern(instance, text);
    return *id ? XR_SUCCESS : XR_ERROR_PATH_COUNT_EXCEEDED;
}

XrResult xrPathToString(XrInstance instance, XrPath id, uint32_t capacity, uint32_t *count, char *text)
{
    USE(instance, INSTANCE);
    const path *given = path_find(instance, id);
    if (!given)
        return FAULT(XR_ERROR_PATH_INVALID, "xrPathToString was given a path that did not come from xrStringToPath");
    return offer_copy(given->text, 1, (uint32_t)strlen(given->text) + 1, capacity, count, text);
}
