#include "app/launch/child.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

enum { STATUS_SIGNAL_BASE = 128 };

void rs_signals_hold(rs_held_signals *signals)
{
    /* With the last two held, a closed pipe or a limit on file sizes is an error to report, rather than our end. */
    static const int numbers[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                  SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE, SIGXFSZ};
    sigemptyset(&signals->held);
    for (size_t index = 0; index < RS_COUNT(numbers); index++)
        sigaddset(&signals->held, numbers[index]);
    sigprocmask(SIG_BLOCK, &signals->held, &signals->mask_before);
    /* If it is ignored, children vanish without a status. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &signals->child_action_before);
}

static void restore(const rs_held_signals *signals)
{
    sigaction(SIGCHLD, &signals->child_action_before, NULL);
    sigprocmask(SIG_SETMASK, &signals->mask_before, NULL);
}

void rs_signals_release(const rs_held_signals *signals)
{
    while (sigtimedwait(&signals->held, NULL, &(struct timespec){0}) > 0)
        continue;
    restore(signals);
}

static _Noreturn void become(char *const *words, char *const *settings, const rs_held_signals *signals, int report)
{
    /* The one signal that cannot be passed on must not leave a job behind that spins on every core. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    restore(signals);
    for (; *settings; settings++)
        putenv(*settings);
    execvp(words[0], words);
    int cause = errno;
    rs_file_write(report, &cause, sizeof cause);
    _exit(cause == ENOENT ? RS_STATUS_NOT_FOUND : RS_STATUS_CANNOT_RUN);
}

/* The terminal signals its whole foreground group, so the command has had those already. A hang-up is the exception:
 * it goes to the session's leader alone. */
static bool reached_only_us(const siginfo_t *signal)
{
    if (signal->si_code == SI_KERNEL)
        return signal->si_signo == SIGALRM || (signal->si_signo == SIGHUP && getsid(0) == getpid());
    return signal->si_signo != SIGCHLD && signal->si_pid != getpid();
}

static int await(pid_t child, const rs_held_signals *signals)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t signal;
        if (sigwaitinfo(&signals->held, &signal) > 0 && reached_only_us(&signal))
            kill(child, signal.si_signo);
    }
    return WIFSIGNALED(status) ? STATUS_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}

bool rs_child_run(char *const *words, char *const *settings, const rs_held_signals *signals, int *status,
                  rs_error *error)
{
    *status = RS_STATUS_CANNOT_RUN;
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return rs_fail_errno(error, "cannot run %s", words[0]);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        become(words, settings, signals, report[1]);
    int cause = child < 0 ? errno : 0;
    close(report[1]);
    /* A command that starts closes the pipe with nothing in it. */
    bool started = child > 0 && read(report[0], &cause, sizeof cause) <= 0;
    close(report[0]);
    if (child > 0)
        *status = await(child, signals);
    return started || rs_fail(error, "cannot run %s: %s. Check the command after `--`, and your PATH", words[0],
                              cause == ENOENT ? "no such command" : strerror(cause));
}
