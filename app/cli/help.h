/* The help texts, written from the commands' descriptors. */
#pragma once

#include <stdio.h>

#include "app/commands/command.h"

void rs_help_overview(FILE *stream, const rs_command *const *commands, size_t count);
void rs_help_command(const rs_command *command, const rs_syntax *syntax);
void rs_help_options(const rs_option *options);
