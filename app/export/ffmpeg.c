#include "app/export/ffmpeg.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/launch/child.h"
#include "base/memory.h"
#include "base/text.h"

enum { CHILD_DESCRIPTORS = 4, COMPLAINT_SIZE = 240 };

/* Without -xerror, a disk that fills while the index is written still ends in success. */
#define COMMON_WORDS "ffmpeg -nostdin -hide_banner -loglevel error -xerror -y"

struct rs_ffmpeg {
    const char *path;
    pid_t child;    /* 0 once it has been waited for */
    int input;      /* a socket, which unlike a pipe can be written without the risk of SIGPIPE */
    int complaints; /* its standard error: a file in memory, which never makes it wait */
};

/* Between fork and exec, so it allocates nothing. */
static _Noreturn void become(char *const *words, int descriptors[CHILD_DESCRIPTORS], pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(RS_STATUS_CANNOT_RUN);
    /* Out of the way first, as one may have the number that another is to get. */
    for (int number = 0; number < CHILD_DESCRIPTORS; number++)
        descriptors[number] = fcntl(descriptors[number], F_DUPFD_CLOEXEC, CHILD_DESCRIPTORS);
    for (int number = 0; number < CHILD_DESCRIPTORS; number++)
        if (descriptors[number] >= 0)
            dup2(descriptors[number], number);
    execvp(words[0], words);
    _exit(errno == ENOENT ? RS_STATUS_NOT_FOUND : RS_STATUS_CANNOT_RUN);
}

static pid_t spawn(const rs_ffmpeg_job *job, int input, int complaints)
{
    char *line = rs_text_new(COMMON_WORDS " %s", job->words);
    RS_ARRAY(char *) words = {0};
    for (char *rest = line; rest;)
        RS_ARRAY_PUSH(words, strsep(&rest, " "));
    RS_ARRAY_PUSH(words, NULL);
    /* If it is ignored, the child vanishes without a status. */
    signal(SIGCHLD, SIG_DFL);
    pid_t parent = getpid();
    pid_t child = fork();
    if (child == 0)
        become(words.items, (int[]){input, job->output, complaints, job->second_input}, parent);
    RS_ARRAY_RELEASE(words);
    free(line);
    return child;
}

rs_ffmpeg *rs_ffmpeg_start(const rs_ffmpeg_job *job, rs_error *error)
{
    rs_ffmpeg *ffmpeg = RS_NEW(rs_ffmpeg, 1);
    *ffmpeg = (rs_ffmpeg){.path = job->path, .input = -1, .complaints = memfd_create("ffmpeg", MFD_CLOEXEC)};
    int ends[2];
    if (ffmpeg->complaints >= 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0) {
        ffmpeg->input = ends[0];
        ffmpeg->child = spawn(job, ends[1], ffmpeg->complaints);
        close(ends[1]);
    }
    if (ffmpeg->child <= 0) {
        rs_error_set_errno(error, "cannot start ffmpeg for %s", job->path);
        rs_ffmpeg_destroy(&ffmpeg);
    }
    return ffmpeg;
}

static int await(rs_ffmpeg *ffmpeg)
{
    int status = 0;
    while (waitpid(ffmpeg->child, &status, 0) < 0 && errno == EINTR)
        continue;
    ffmpeg->child = 0;
    return status;
}

void rs_ffmpeg_destroy(rs_ffmpeg **ffmpeg)
{
    rs_ffmpeg *doomed = *ffmpeg;
    if (!doomed)
        return;
    if (doomed->child > 0) {
        kill(doomed->child, SIGKILL);
        await(doomed);
    }
    if (doomed->input >= 0)
        close(doomed->input);
    if (doomed->complaints >= 0)
        close(doomed->complaints);
    free(doomed);
    *ffmpeg = NULL;
}

/* The first line is the cause, and the others are its consequences. */
static bool quote_complaint(const rs_ffmpeg *ffmpeg, int status, rs_error *error)
{
    char line[COMPLAINT_SIZE] = "";
    if (pread(ffmpeg->complaints, line, sizeof line - 1, 0) <= 0)
        snprintf(line, sizeof line, "it ended early, with the status %d", status);
    line[strcspn(line, "\r\n")] = '\0';
    char *safe = rs_text_safe(line);
    rs_error_set(error, RS_ERROR_FAILED,
                 "cannot write %s: ffmpeg failed (%s). See that the disk has room, and that ffmpeg has libx264",
                 ffmpeg->path, safe);
    free(safe);
    return false;
}

static bool explain(const rs_ffmpeg *ffmpeg, int status, rs_error *error)
{
    if (WIFSIGNALED(status))
        return rs_fail(error,
                       "cannot write %s: ffmpeg was ended by a signal (%s). If memory ran out, try a smaller --size",
                       ffmpeg->path, strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) == RS_STATUS_NOT_FOUND || WEXITSTATUS(status) == RS_STATUS_CANNOT_RUN)
        return rs_fail(error,
                       "cannot write %s: a video needs the ffmpeg program, and there is none on the PATH that runs. "
                       "Install it (on Debian: apt-get install ffmpeg), or write a .png",
                       ffmpeg->path);
    return quote_complaint(ffmpeg, WEXITSTATUS(status), error);
}

bool rs_ffmpeg_feed(rs_ffmpeg *ffmpeg, const void *bytes, size_t size, rs_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(ffmpeg->input, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            shutdown(ffmpeg->input, SHUT_WR);
            return explain(ffmpeg, await(ffmpeg), error);
        }
        done += (size_t)RS_MAX(sent, 0);
    }
    return true;
}

bool rs_ffmpeg_finish(rs_ffmpeg *ffmpeg, rs_error *error)
{
    shutdown(ffmpeg->input, SHUT_WR);
    int status = await(ffmpeg);
    return status == 0 || explain(ffmpeg, status, error);
}
