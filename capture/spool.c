#include "capture/spool.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "capture/flavour.h"
#include "capture/host.h"
#include "capture/settings.h"

#define DRAIN_PROGRAM "rankscape-drain"

enum { STACK_BYTES = 1 << 16, NAME_BYTES = 128, NAP_NS = 2 * RS_MILLISECOND };

static const uint64_t PATIENCE_NS = 30 * RS_SECOND;

static char spool[PATH_MAX];

static bool is_on_network(const char *folder)
{
    /* NFS, Lustre, GPFS, BeeGFS, SMB twice, Ceph, PanFS, OrangeFS, AFS and WekaFS. */
    static const uint32_t kinds[] = {0x6969,     0x0bd00bd0, 0x47504653, 0x19830326, 0xff534d42, 0xfe534d42,
                                     0x00c36400, 0xaad7aaea, 0x20030528, 0x5346414f, 0x18031977};
    struct statfs system;
    for (size_t index = 0; index < RS_COUNT(kinds) && (index > 0 || statfs(folder, &system) == 0); index++)
        if ((uint32_t)system.f_type == kinds[index])
            return true;
    return false;
}

/* Null for none. */
static const char *choose_base(void)
{
    if (*rs_wishes.spool)
        return strcmp(rs_wishes.spool, "none") == 0 ? NULL : rs_wishes.spool;
    if (!is_on_network(rs_wishes.folder))
        return NULL;
    const char *offers[] = {getenv("TMPDIR"), "/tmp", "/dev/shm"};
    for (size_t index = 0; index < RS_COUNT(offers); index++)
        if (offers[index] && access(offers[index], W_OK) == 0 && !is_on_network(offers[index]))
            return offers[index];
    return NULL;
}

static int spawn(void *words)
{
    pid_t child;
    return posix_spawn(&child, *(char **)words, NULL, NULL, words, (char *[]){NULL});
}

/* Through a child that ends at once and sends no signal, so that the program has no child that it does not know. */
static int start_orphan(char **words)
{
    char *stack = malloc(STACK_BYTES);
    if (!stack)
        return ENOMEM;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t between = clone(spawn, stack + STACK_BYTES, CLONE_VM | CLONE_VFORK, words);
    int failure = between < 0 ? errno : 0;
    int status = 0;
    if (between > 0 && waitpid(between, &status, (int)__WCLONE) == between)
        failure = WEXITSTATUS(status);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    free(stack);
    return failure;
}

static int start_drain(void)
{
    char node[RS_LOG_NODE_BYTES] = "";
    char mark[PATH_MAX + 2 * NAME_BYTES];
    char program[PATH_MAX];
    char process[NAME_BYTES];
    gethostname(node, sizeof node - 1);
    snprintf(process, sizeof process, "%d", (int)getpid());
    snprintf(mark, sizeof mark, "%s/" RS_LOG_DRAINING_PREFIX "%s-%d", rs_wishes.folder, node, (int)getpid());
    rs_host_companion(DRAIN_PROGRAM, program, sizeof program);
    if (symlink(spool, mark) != 0)
        return errno;
    int failure = start_orphan((char *[]){program, spool, rs_wishes.folder, process, mark, NULL});
    if (failure != 0)
        unlink(mark);
    return failure;
}

const char *rs_spool_open(void)
{
    const char *base = choose_base();
    if (!base)
        return rs_wishes.folder;
    snprintf(spool, sizeof spool, "%s/rankscape-XXXXXX", base);
    int failure = mkdtemp(spool) ? start_drain() : errno;
    if (failure == 0)
        return spool;
    rmdir(spool);
    *spool = '\0';
    rs_leave_note("spool", "a rank cannot spool to %s: %s. It wrote straight to the recording", base,
                  strerror(failure));
    return rs_wishes.folder;
}

/* A scheduler may kill what is left of a job as soon as its ranks have ended. */
void rs_spool_close(void)
{
    char finish[PATH_MAX + NAME_BYTES];
    snprintf(finish, sizeof finish, "%s/" RS_LOG_FINISH_NAME, spool);
    if (!*spool || symlink("-", finish) != 0)
        return;
    uint64_t deadline = rs_nanoseconds(CLOCK_MONOTONIC) + PATIENCE_NS;
    while (access(spool, F_OK) == 0 && rs_nanoseconds(CLOCK_MONOTONIC) < deadline)
        nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
}
