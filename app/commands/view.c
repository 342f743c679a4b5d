#include "app/commands/command.h"

const rs_command rs_command_view = {.name = "view", .summary = ""};
