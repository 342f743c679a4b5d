/* The build's tool that writes man pages and shell completion from the table of commands. */
#pragma once

#include "app/cli/help.h"
#include "base/error.h"

/* man.c: a page for each program and each command. */
bool rs_man_write(const char *folder, rs_error *error);

/* completion.c: to standard output. */
void rs_completion_print_bash(void);
void rs_completion_print_zsh(void);

/* vocabulary.c: the words that can stand somewhere, with spaces between. Empty if there are none. */
const char *rs_words_of_option(rs_arena *texts, const rs_option *option);
const char *rs_words_of_operand(rs_arena *texts, const rs_command *command, size_t place);

enum { RS_WORDED_OPERANDS = 2 };

/* True if a path can stand there, beside any such words. */
bool rs_option_takes_path(const rs_option *option);
