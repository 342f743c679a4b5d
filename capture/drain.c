/* rankscape-drain SPOOL RECORDING PROCESS MARK
 *
 * Copies a process's live files from its spool to the recording every second, so that they can be read there at any
 * moment. Once the process has ended or asks for it, it copies the rest, and removes the spool and the mark. */
#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "trace/log/layout.h"

enum { NAP_MS = 10, NAPS_A_ROUND = 100, BUFFER_BYTES = 1 << 20, MOST_DESCRIPTORS = 1 << 16 };

static unsigned char buffer[BUFFER_BYTES];
static unsigned char open_chunk[RS_LOG_CHUNK_BYTES];

static bool put(int to, const void *bytes, size_t size, uint64_t offset)
{
    return pwrite(to, bytes, size, (off_t)offset) == (ssize_t)size;
}

static uint64_t size_of(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static bool copy_from(int from, int to, uint64_t offset)
{
    for (ssize_t size; (size = pread(from, buffer, sizeof buffer, (off_t)offset)) > 0; offset += (uint64_t)size)
        if (!put(to, buffer, (size_t)size, offset))
            return false;
    return true;
}

/* The writer reuses the open chunk only after it has counted it as sealed. */
static bool take_snapshot(int from, rs_log_live_header *header)
{
    uint64_t after;
    if (pread(from, header, sizeof *header, 0) != sizeof *header || header->signature.form != RS_LOG_LIVE_STREAM ||
        (uint32_t)header->committed > sizeof open_chunk ||
        pread(from, open_chunk, (uint32_t)header->committed, RS_LOG_OPEN_CHUNK_OFFSET) < 0 ||
        pread(from, &after, sizeof after, offsetof(rs_log_live_header, committed)) != sizeof after)
        return false;
    if (after >> RS_LOG_SEALED_SHIFT != header->committed >> RS_LOG_SEALED_SHIFT)
        header->committed -= (uint32_t)header->committed;
    return true;
}

static uint64_t count_whole_sections(int file, uint64_t offset)
{
    uint64_t size = size_of(file);
    uint64_t count = 0;
    for (rs_log_section section; pread(file, &section, sizeof section, (off_t)offset) == sizeof section; count++) {
        offset += sizeof section + section.stored_size;
        if (offset > size)
            break;
    }
    return count;
}

/* In the writer's own order. What has been copied of the sealed chunks is freed in the spool. */
static void copy_stream(int from, int to)
{
    rs_log_live_header header;
    rs_log_live_header copied = {0};
    if (pread(to, &copied, sizeof copied, 0) < 0 || (copied.flags & RS_LOG_GAVE_UP) || !take_snapshot(from, &header))
        return;
    uint64_t sealed_from = RS_LOG_OPEN_CHUNK_OFFSET + header.chunk_capacity;
    uint64_t emptied = header.committed - (uint32_t)header.committed;
    bool whole = size_of(to) >= sealed_from || posix_fallocate(to, 0, (off_t)sealed_from) == 0;
    if (whole && emptied > copied.committed)
        whole = copy_from(from, to, size_of(to)) &&
                put(to, &emptied, sizeof emptied, offsetof(rs_log_live_header, committed));
    whole = whole && put(to, open_chunk, (uint32_t)header.committed, RS_LOG_OPEN_CHUNK_OFFSET);
    if (!whole) {
        header.committed = RS_MAX(copied.committed, count_whole_sections(to, sealed_from) << RS_LOG_SEALED_SHIFT);
        header.flags |= RS_LOG_GAVE_UP;
    }
    put(to, &header, sizeof header, 0);
    if (whole && size_of(to) > sealed_from)
        fallocate(from, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)sealed_from,
                  (off_t)(size_of(to) - sealed_from));
}

static bool begins(const char *name, const char *format)
{
    return strncmp(name, format, strcspn(format, "%")) == 0;
}

static void copy_files(DIR *spool, int recording, const char *format)
{
    rewinddir(spool);
    for (const struct dirent *entry; (entry = readdir(spool));) {
        if (!begins(entry->d_name, format))
            continue;
        int from = openat(dirfd(spool), entry->d_name, O_RDWR | O_CLOEXEC);
        int to = openat(recording, entry->d_name, O_CREAT | O_RDWR | O_CLOEXEC, 0666);
        if (from >= 0 && to >= 0 && begins(entry->d_name, RS_LOG_STREAM_NAME))
            copy_stream(from, to);
        else if (from >= 0 && to >= 0)
            copy_from(from, to, begins(entry->d_name, RS_LOG_NAMES_NAME) ? size_of(to) : 0);
        if (from >= 0)
            close(from);
        if (to >= 0)
            close(to);
    }
}

static void copy_all(DIR *spool, int recording)
{
    copy_files(spool, recording, RS_LOG_NAMES_NAME);
    copy_files(spool, recording, RS_LOG_TOTALS_NAME);
    copy_files(spool, recording, RS_LOG_STREAM_NAME);
}

/* Waits a little. `watch` is readable once the process has ended, and negative where the kernel has no such thing. */
static bool is_over(DIR *spool, pid_t process, int watch)
{
    struct stat status;
    return poll(&(struct pollfd){watch, POLLIN}, 1, NAP_MS) > 0 || (watch < 0 && kill(process, 0) != 0) ||
           fstatat(dirfd(spool), RS_LOG_FINISH_NAME, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

/* It must outlive whatever ends the job, and hold none of the job's pipes. It starts with all signals blocked. */
static void stand_apart(void)
{
    setsid();
    long count = RS_MIN(sysconf(_SC_OPEN_MAX), MOST_DESCRIPTORS);
    for (int descriptor = 0; descriptor < count; descriptor++)
        close(descriptor);
}

int main(int argc, char **argv)
{
    enum { SPOOL = 1, RECORDING, PROCESS, MARK, WORDS };
    if (argc != WORDS) {
        fputs("rankscape-drain is started by `rankscape record --spool`\n", stderr);
        return 2;
    }
    stand_apart();
    pid_t process = (pid_t)strtol(argv[PROCESS], NULL, 10);
    int watch = -1;
#ifdef SYS_pidfd_open
    watch = (int)syscall(SYS_pidfd_open, process, 0);
#endif
    DIR *spool = opendir(argv[SPOOL]);
    int recording = open(argv[RECORDING], O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (spool) {
        for (unsigned nap = 1; !is_over(spool, process, watch); nap++)
            if (nap % NAPS_A_ROUND == 0)
                copy_all(spool, recording);
        copy_all(spool, recording);
        rewinddir(spool);
        for (const struct dirent *entry; (entry = readdir(spool));)
            unlinkat(dirfd(spool), entry->d_name, 0);
        closedir(spool);
    }
    unlink(argv[MARK]);
    rmdir(argv[SPOOL]);
    return 0;
}
