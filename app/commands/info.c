#include "app/commands/command.h"

const rs_command rs_command_info = {.name = "info", .summary = ""};
