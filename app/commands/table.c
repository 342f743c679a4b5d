#include <string.h>

#include "app/commands/command.h"

const rs_command *const rs_commands[] = {
    &rs_command_demo,
    &rs_command_record,
    &rs_command_report,
#if RS_HAVE_VIEWER
    &rs_command_view,
    &rs_command_render,
    &rs_command_listen,
    &rs_command_sounds,
    &rs_command_learn,
#endif
    &rs_command_info,
    &rs_command_reduce,
    &rs_command_compare,
    &rs_command_replay,
    &rs_command_calibrate,
    &rs_command_convert,
    &rs_command_synth,
    &rs_command_index,
    &rs_command_cache,
    &rs_command_serve,
    NULL,
};

const rs_command *rs_command_find(const char *name)
{
    const rs_command *const *command = rs_commands;
    while (*command && strcmp((*command)->name, name) != 0)
        command++;
    return *command;
}
