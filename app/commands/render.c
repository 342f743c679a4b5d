#include "app/commands/command.h"

const rs_command rs_command_render = {.name = "render", .summary = ""};
