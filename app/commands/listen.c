#include "app/commands/command.h"

const rs_command rs_command_listen = {.name = "listen", .summary = ""};
