/* What a logical step does. */
#pragma once

typedef enum rs_step_kind { RS_STEP_SEND, RS_STEP_RECEIVE, RS_STEP_COLLECTIVE } rs_step_kind;

static inline const char *rs_step_kind_name(rs_step_kind kind)
{
    static const char *const names[] = {
        [RS_STEP_SEND] = "send", [RS_STEP_RECEIVE] = "receive", [RS_STEP_COLLECTIVE] = "collective"};
    return names[kind];
}
