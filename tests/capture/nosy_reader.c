/* Preloaded into `record`, it plays a reader that asks whether the recording is live at the worst moment: another
 * process holds a shared lock on the file just when `record` wants its own. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PATH_BYTES = 64, HOLD_US = 200 * 1000 };

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int flock(int descriptor, int operation)
{
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    int reader = operation & LOCK_EX ? open(path, O_RDONLY) : -1;
    if (reader >= 0 && syscall(SYS_flock, reader, LOCK_SH) == 0 && fork() == 0) {
        usleep(HOLD_US);
        _exit(0);
    }
    if (reader >= 0)
        close(reader);
    return (int)syscall(SYS_flock, descriptor, operation);
}
