/* A subcommand. Each is one constant descriptor in the table of table.c. Parsing, help, man pages and
 * completion derive from it. */
#pragma once

#include "app/cli/arguments.h"

enum { RS_EXIT_DONE = 0, RS_EXIT_FAILED = 1, RS_EXIT_USAGE = 2 };

enum { RS_COMMAND_OPTION_LISTS = 12, RS_ANY_OPERANDS = 1 << 20 };

typedef struct rs_command {
    const char *name;
    const char *operands;    /* for the usage line: "TRACE MODULE" */
    const char *summary;     /* one line, without a full stop */
    const char *description; /* for its own help: lines of at most 100 characters */
    const char *example;     /* the words after "rankscape" */
    size_t fewest_operands;
    size_t most_operands;
    bool launches; /* its operands are another command's line */
    const rs_option *options[RS_COMMAND_OPTION_LISTS];
    /* Options that a table elsewhere declares: list `index`, or null after the last. May be null. */
    const rs_option *(*more_options)(size_t index);
    void (*more_help)(void); /* follows the options; may be null */

    /* Returns the exit status. If it fills the error instead, that is printed and decides the status. */
    int (*run)(const rs_arguments *arguments, rs_error *error);
} rs_command;

/* In the order of the help; ends with null. */
extern const rs_command *const rs_commands[];

/* Null if this build has none of that name. */
const rs_command *rs_command_find(const char *name);

/* All of its lists and that of --help, followed by a null. Release the array. */
typedef RS_ARRAY(const rs_option *) rs_option_lists;
rs_option_lists rs_command_options(const rs_command *command);

/* The one command of the program rankscape-mpi. It has no `run`. */
extern const rs_command rs_command_joint_index;

extern const rs_command rs_command_cache;
extern const rs_command rs_command_calibrate;
extern const rs_command rs_command_compare;
extern const rs_command rs_command_convert;
extern const rs_command rs_command_demo;
extern const rs_command rs_command_index;
extern const rs_command rs_command_info;
extern const rs_command rs_command_learn;
extern const rs_command rs_command_listen;
extern const rs_command rs_command_record;
extern const rs_command rs_command_reduce;
extern const rs_command rs_command_render;
extern const rs_command rs_command_replay;
extern const rs_command rs_command_report;
extern const rs_command rs_command_serve;
extern const rs_command rs_command_sounds;
extern const rs_command rs_command_synth;
extern const rs_command rs_command_view;
