/* The process, usually ssh, through which a server on another machine is reached. */
#pragma once

#include <sys/types.h>

#include "base/progress.h"
#include "reduce/remote/address.h"

typedef struct rs_login {
    rs_address address;
    const char *shell;          /* a command line in place of ssh; or null */
    const char *program;        /* on that machine; null for `rankscape` */
    const char *const *options; /* for its `serve`, ending with null */
} rs_login;

enum { RS_REMARK_SIZE = 256 };

typedef struct rs_shell {
    pid_t process;
    int socket;  /* its standard input and output. It never blocks */
    int remarks; /* its standard error; -1 after the end */
    char last_remark[RS_REMARK_SIZE];
    bool in_line;
} rs_shell;

/* Returns once the server has greeted, however long the user takes over a password. It leaves nothing if it fails. */
bool rs_shell_start(rs_shell *shell, const rs_login *login, const rs_progress *progress, rs_error *error);

/* Passes what has come on `remarks` to this program's standard error, where it cannot steer the terminal. */
void rs_shell_pass_remarks(rs_shell *shell);

/* Ends the process, by force if it lingers. Returns its status as a shell gives it. */
int rs_shell_stop(rs_shell *shell);
