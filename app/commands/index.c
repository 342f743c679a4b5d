#include "app/commands/command.h"

const rs_command rs_command_index = {.name = "index", .summary = ""};
