#include "reduce/remote/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "reduce/remote/frames.h"

enum { POLL_MS = 20, LONGEST_BANNER = RS_MIB, LONGEST_VERSION = 32, PASSED_AT_ONCE = 4096 };
enum { WRONG_USAGE = 2, CANNOT_RUN = 126, NOT_FOUND = 127, BY_SIGNAL = 128, SSH_FAILED = 255 };

static const rs_time PATIENCE = 700 * RS_MILLISECOND;

static const char *program_of(const rs_login *login)
{
    return login->program ? login->program : "rankscape";
}

/* The remote shell joins its words with blanks and has a shell read them, so each is quoted. */
static int spawn(rs_shell *shell, const rs_login *login, int socket, int remarks)
{
    rs_arena texts = {0};
    RS_ARRAY(const char *) words = {0};
    if (login->shell) {
        RS_ARRAY_PUSH(words, "/bin/sh");
        RS_ARRAY_PUSH(words, "-c");
        RS_ARRAY_PUSH(words, rs_arena_format(&texts, "%s \"$@\"", login->shell));
    }
    RS_ARRAY_PUSH(words, login->shell ? "--remote-shell" : "ssh");
    RS_ARRAY_PUSH(words, login->address.host);
    const char *program = program_of(login);
    RS_ARRAY_PUSH(words, rs_shell_word(rs_arena_format(&texts, "%s%s", *program == '-' ? "./" : "", program), &texts));
    RS_ARRAY_PUSH(words, "serve");
    RS_ARRAY_PUSH(words, rs_shell_word(login->address.path, &texts));
    for (const char *const *option = login->options; *option; option++)
        RS_ARRAY_PUSH(words, rs_shell_word(*option, &texts));
    RS_ARRAY_PUSH(words, NULL);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, socket, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, remarks, STDERR_FILENO);
    int failure = posix_spawnp(&shell->process, words.items[0], &actions, NULL, (char *const *)words.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    RS_ARRAY_RELEASE(words);
    rs_arena_release(&texts);
    return failure;
}

static bool launch(rs_shell *shell, const rs_login *login, rs_error *error)
{
    int ends[2] = {-1, -1};
    int remarks[2] = {-1, -1};
    bool ready = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 && pipe2(remarks, O_CLOEXEC) == 0 &&
                 fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0 && fcntl(remarks[0], F_SETFL, O_NONBLOCK) == 0;
    *shell = (rs_shell){.socket = ends[0], .remarks = remarks[0]};
    int failure = ready ? spawn(shell, login, ends[1], remarks[1]) : errno;
    close(ends[1]);
    close(remarks[1]);
    if (failure == 0)
        return true;
    close(ends[0]);
    close(remarks[0]);
    return rs_fail(error, "cannot start ssh to reach %s: %s. Install it, or name another with --remote-shell",
                   login->address.host, strerror(failure));
}

static void pass_piece(rs_shell *shell, const char *piece, bool ends_line)
{
    size_t kept = shell->in_line ? strlen(shell->last_remark) : 0;
    if (*piece)
        snprintf(shell->last_remark + kept, sizeof shell->last_remark - kept, "%s", piece);
    rs_text_print(stderr, piece);
    if (ends_line)
        fputc('\n', stderr);
    shell->in_line = !ends_line && (shell->in_line || *piece);
}

void rs_shell_pass_remarks(rs_shell *shell)
{
    char text[PASSED_AT_ONCE + 1];
    ssize_t count = shell->remarks < 0 ? 0 : read(shell->remarks, text, PASSED_AT_ONCE);
    if (count == 0 && shell->remarks >= 0) {
        close(shell->remarks);
        shell->remarks = -1;
    }
    text[RS_MAX(count, 0)] = '\0';
    for (char *rest = text; rest;) {
        char *piece = strsep(&rest, "\n");
        piece[strcspn(piece, "\r")] = '\0';
        pass_piece(shell, piece, rest != NULL);
    }
}

static bool has_ended(rs_shell *shell, rs_time patience, int *status)
{
    for (rs_time until = rs_clock_now() + patience; rs_clock_now() < until; rs_clock_sleep(RS_MILLISECOND)) {
        rs_shell_pass_remarks(shell);
        if (waitpid(shell->process, status, WNOHANG) != 0)
            return true;
    }
    return false;
}

int rs_shell_stop(rs_shell *shell)
{
    int status = 0;
    close(shell->socket);
    if (!has_ended(shell, PATIENCE, &status) && kill(shell->process, SIGTERM) == 0 &&
        !has_ended(shell, PATIENCE, &status) && kill(shell->process, SIGKILL) == 0)
        waitpid(shell->process, &status, 0);
    rs_shell_pass_remarks(shell);
    if (shell->in_line)
        pass_piece(shell, "", true);
    if (shell->remarks >= 0)
        close(shell->remarks);
    size_t length = strlen(shell->last_remark);
    if (length > 0 && shell->last_remark[length - 1] == '.')
        shell->last_remark[length - 1] = '\0';
    return WIFSIGNALED(status) ? BY_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
}

static void explain(const rs_shell *shell, const rs_login *login, int status, rs_error *error)
{
    const char *host = login->address.host;
    const char *remark = *shell->last_remark ? shell->last_remark : "it gave no reason";
    if (strncmp(remark, "--remote-shell", strlen("--remote-shell")) == 0)
        rs_error_set(error, RS_ERROR_FAILED, "cannot run %s. Name a command that works as ssh does", remark);
    else if (status == NOT_FOUND || status == CANNOT_RUN)
        rs_error_set(error, RS_ERROR_FAILED,
                     "%s cannot run `%s` (%s). Install Rankscape there, and give its full path with --remote-program",
                     host, program_of(login), remark);
    else if (status == SSH_FAILED)
        rs_error_set(error, RS_ERROR_FAILED,
                     "cannot log in to %s (%s). Check that `ssh %s` works. It needs a terminal or SSH_ASKPASS to ask "
                     "for a password or a code",
                     host, remark, host);
    else if (status == WRONG_USAGE)
        rs_error_set(error, RS_ERROR_FAILED,
                     "`%s` on %s does not understand this request (%s). Install version " RS_VERSION " there",
                     program_of(login), host, remark);
    else
        rs_error_set(error, RS_ERROR_FAILED, "`%s serve` on %s ended with status %d before it answered (%s)",
                     program_of(login), host, status, remark);
}

/* What follows RS_GREETING, once all its line is there. Whatever login scripts print before it is passed over. */
static const char *find_greeting(rs_bytes *heard)
{
    char *start = heard->count ? memmem(heard->items, heard->count, RS_GREETING, strlen(RS_GREETING)) : NULL;
    char *end = start ? memchr(start, '\n', heard->count - (size_t)(start - (char *)heard->items)) : NULL;
    if (!end)
        return NULL;
    *end = '\0';
    return start + strlen(RS_GREETING);
}

static bool check_greeting(const char *greeting, const rs_login *login, rs_error *error)
{
    char *version;
    long protocol = strtol(greeting, &version, 10);
    if (strchr(greeting, '\r'))
        return rs_fail(error, "ssh gives the session on %s a terminal, which changes data. Use --remote-shell 'ssh -T'",
                       login->address.host);
    return protocol == RS_PROTOCOL || rs_fail(error,
                                              "%s has Rankscape%.*s, which speaks protocol %ld, and this is " RS_VERSION
                                              ", which speaks %d. Install "
                                              "the same version on both, or name another there with --remote-program",
                                              login->address.host, LONGEST_VERSION, version, protocol, RS_PROTOCOL);
}

/* False with no error if the process ends first. */
static bool await_greeting(rs_shell *shell, const rs_login *login, const rs_progress *progress, rs_bytes *heard,
                           rs_error *error)
{
    for (bool open = true; open;) {
        struct pollfd watched[] = {{shell->socket, POLLIN}, {shell->remarks, POLLIN}};
        poll(watched, RS_COUNT(watched), POLL_MS);
        rs_shell_pass_remarks(shell);
        open = rs_bytes_receive(heard, shell->socket);
        const char *greeting = find_greeting(heard);
        if (greeting)
            return check_greeting(greeting, login, error);
        if (rs_progress_cancelled(progress))
            return rs_fail_cancelled(error);
        if (heard->count > LONGEST_BANNER)
            return rs_fail(error,
                           "%s prints on and on, and no server greets. Check your login scripts, and --remote-program",
                           login->address.host);
    }
    return false;
}

bool rs_shell_start(rs_shell *shell, const rs_login *login, const rs_progress *progress, rs_error *error)
{
    if (!launch(shell, login, error))
        return false;
    rs_bytes heard = {0};
    rs_error failure = {0};
    bool greeted = await_greeting(shell, login, progress, &heard, &failure);
    RS_ARRAY_RELEASE(heard);
    if (greeted) {
        shell->last_remark[0] = '\0';
        return true;
    }
    int status = rs_shell_stop(shell);
    if (failure.kind == RS_ERROR_NONE)
        explain(shell, login, status, &failure);
    *error = failure;
    return false;
}
