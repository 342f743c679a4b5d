/* The test leaves one command at a time in a file: a verb, a word and numbers. The log says when it has been taken. */
#include "tests/headset/runtime.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HEAD_HEIGHT_M 1.6f
#define PRESS_ABOVE 0.55f
#define RELEASE_BELOW 0.45f
/* Longer than a test waits, so that only an application that heeds the event passes. */
#define LOSS_NOTICE (600 * RS_SECOND)

typedef struct command {
    const char *word;
    float numbers[7];
    size_t count;
} command;

static long variable(const char *name, long otherwise)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : otherwise;
}

world script_first_world(void)
{
    const char *profile = getenv("HEADSET_PROFILE");
    XrPosef standing = {.orientation.w = 1, .position.y = HEAD_HEIGHT_M};
    return (world){
        .present = variable("HEADSET_PRESENT", 1),
        .has_stage = variable("HEADSET_STAGE", 1),
        .side = (uint32_t)variable("HEADSET_SIDE", 640),
        .period = variable("HEADSET_PERIOD_US", 50000) * RS_MICROSECOND,
        .profile = profile ? profile : "/interaction_profiles/oculus/touch_controller",
        .wanted_state = XR_SESSION_STATE_FOCUSED,
        .head = {standing, true},
        .hands = {{POSE_IDENTITY, false}, {POSE_IDENTITY, false}},
        .local = standing,
    };
}

static bool is(const command *given, const char *word)
{
    return strcmp(given->word, word) == 0;
}

static XrPosef pose_of(const command *given)
{
    const float *number = given->numbers;
    return (XrPosef){{number[3], number[4], number[5], number[6]}, {number[0], number[1], number[2]}};
}

static bool move_head(XrInstance instance, const command *given)
{
    if (!pose_is_valid(pose_of(given)))
        return false;
    instance->world.head.pose = pose_of(given);
    return true;
}

static bool move_hand(XrInstance instance, const command *given)
{
    if (!(is(given, "left") || is(given, "right")) || (given->count && !pose_is_valid(pose_of(given))))
        return false;
    tracked *hand = &instance->world.hands[is(given, "left") ? USER_LEFT : USER_RIGHT];
    hand->valid = given->count > 0;
    if (hand->valid)
        hand->pose = pose_of(given);
    return true;
}

static bool set_input(XrInstance instance, const command *given)
{
    if (!profile_has(instance->world.profile, given->word) || strstr(given->word, "/pose"))
        return false;
    path *input = path_find(instance, path_intern(instance, given->word));
    if (!input)
        return false;
    input->value = given->numbers[0];
    input->pressed = input->value > (input->pressed ? RELEASE_BELOW : PRESS_ABOVE);
    if (strstr(given->word, "/click") || strstr(given->word, "/touch"))
        input->value = input->pressed ? 1.0f : 0.0f;
    return true;
}

static bool want_state(XrInstance instance, const command *given)
{
    static const XrSessionState goals[] = {XR_SESSION_STATE_IDLE, XR_SESSION_STATE_SYNCHRONIZED,
                                           XR_SESSION_STATE_VISIBLE, XR_SESSION_STATE_FOCUSED,
                                           XR_SESSION_STATE_EXITING};
    for (size_t i = 0; i < RS_COUNT(goals); i++) {
        if (!is(given, state_name(goals[i])))
            continue;
        if (instance->world.wanted_state != XR_SESSION_STATE_EXITING)
            instance->world.wanted_state = goals[i];
        if (instance->session)
            session_advance(instance->session);
        return true;
    }
    return false;
}

static bool lose(XrInstance instance, const command *given)
{
    XrSession session = instance->session;
    if (is(given, "instance")) {
        instance->loss = RS_MAX(instance->loss, LOSS_UNREPORTED);
    } else if (is(given, "instance-pending") && !instance->loss) {
        instance->loss = LOSS_PENDING;
        event_queue(instance, (event){.loss = {XR_TYPE_EVENT_DATA_INSTANCE_LOSS_PENDING, NULL, now() + LOSS_NOTICE}});
    } else if (is(given, "session") && session) {
        session->loss = RS_MAX(session->loss, LOSS_UNREPORTED);
    } else if (is(given, "session-pending") && session && !session->loss) {
        session->loss = LOSS_PENDING;
        session_enter(session, XR_SESSION_STATE_LOSS_PENDING);
    } else {
        return false;
    }
    return true;
}

static bool set_tracking(XrInstance instance, const command *given)
{
    instance->world.head.valid = given->numbers[0] != 0;
    return true;
}

/* It holds from the next frame that is waited for, so the application can have read the event by then. */
static bool recenter(XrInstance instance, const command *given)
{
    world *setting = &instance->world;
    setting->local_before = setting->local;
    setting->local = pose_level(setting->head.pose);
    setting->recentered = instance->last_predicted + 1;
    XrEventDataReferenceSpaceChangePending change = {
        .type = XR_TYPE_EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING,
        .session = instance->session,
        .referenceSpaceType = XR_REFERENCE_SPACE_TYPE_LOCAL,
        .changeTime = setting->recentered,
        .poseValid = XR_TRUE,
        .poseInPreviousSpace = pose_relative(setting->local_before, setting->local),
    };
    if (instance->session)
        event_queue(instance, (event){.space = change});
    return true;
}

static bool set_period(XrInstance instance, const command *given)
{
    if (!(given->numbers[0] > 0))
        return false;
    instance->world.period = (XrDuration)((double)given->numbers[0] * RS_MILLISECOND);
    return true;
}

static bool want_shot(XrInstance instance, const command *given)
{
    instance->world.wants_shot = true;
    return true;
}

static bool obey(XrInstance instance, char *line)
{
    static const struct {
        const char *verb;
        bool (*obey)(XrInstance instance, const command *given);
    } verbs[] = {
        {"head", move_head},    {"hand", move_hand},    {"set", set_input},
        {"state", want_state},  {"lose", lose},         {"tracking", set_tracking},
        {"recenter", recenter}, {"period", set_period}, {"shot", want_shot},
    };
    char *rest = NULL;
    const char *verb = strtok_r(line, " ", &rest);
    command given = {.word = strtok_r(NULL, " ", &rest)};
    if (!verb || !given.word)
        return false;
    for (char *number; given.count < RS_COUNT(given.numbers) && (number = strtok_r(NULL, " ", &rest));)
        given.numbers[given.count++] = strtof(number, NULL);
    for (size_t i = 0; i < RS_COUNT(verbs); i++) {
        if (strcmp(verb, verbs[i].verb) == 0)
            return verbs[i].obey(instance, &given);
    }
    return false;
}

void script_take_command(XrInstance instance)
{
    int file = folder_open("command", O_RDONLY);
    if (file < 0)
        return;
    char line[2 * XR_MAX_PATH_LENGTH] = {0};
    bool has_line = read(file, line, sizeof line - 1) > 0;
    close(file);
    folder_remove("command");
    log_event("\"event\":\"taken\",\"obeyed\":%s", has_line && obey(instance, line) ? "true" : "false");
}
