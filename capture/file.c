#include "capture/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Going past the limit would raise SIGXFSZ, which ends the program. */
static bool within_file_limit(uint64_t size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

/* The blocks are allocated first, since a store to a hole on a full disk raises SIGBUS. */
int rs_file_map_more(const char *path, uint64_t offset, size_t size, void **mapping)
{
    int descriptor = open(path, (offset == 0 ? O_CREAT | O_EXCL : 0) | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return errno;
    int failure = within_file_limit(offset + size) ? posix_fallocate(descriptor, (off_t)offset, (off_t)size) : EFBIG;
    void *mapped = failure ? NULL : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, (off_t)offset);
    if (mapped == MAP_FAILED) /* NOLINT(performance-no-int-to-ptr) */
        failure = errno;
    /* Touching every page now spares the first calls their page faults. */
    else if (mapped)
        *mapping = memset(mapped, 0, size);
    close(descriptor);
    if (failure != 0 && offset == 0)
        unlink(path);
    return failure;
}

int rs_file_put(const char *path, uint64_t offset, const struct iovec *parts, int count)
{
    size_t total = 0;
    for (int index = 0; index < count; index++)
        total += parts[index].iov_len;
    if (!within_file_limit(offset + total))
        return EFBIG;
    int descriptor = open(path, (offset == 0 ? O_CREAT : 0) | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return errno;
    ssize_t written;
    do
        written = pwritev(descriptor, parts, count, (off_t)offset);
    while (written < 0 && errno == EINTR);
    int failure = written < 0 ? errno : written < (ssize_t)total ? ENOSPC : 0;
    return close(descriptor) == 0 || failure ? failure : errno;
}
