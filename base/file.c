#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <libgen.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/map.h"
#include "base/memory.h"

static char *temporary_name(const char *path)
{
    return rs_text_new("%s.%d.part", path, (int)getpid());
}

static int open_unnamed(rs_output *output)
{
    char *copy = rs_text_new("%s", output->path);
    int descriptor = open(dirname(copy), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    free(copy);
    /* A nameless file gets its name through /proc. */
    if (descriptor >= 0 && access("/proc/self/fd", X_OK) == 0)
        return descriptor;
    if (descriptor >= 0)
        close(descriptor);
    output->temporary_path = temporary_name(output->path);
    return open(output->temporary_path, O_CREAT | O_TRUNC | O_RDWR | O_NOFOLLOW | O_CLOEXEC, 0666);
}

rs_output *rs_output_open(const char *path, rs_error *error)
{
    rs_output *output = RS_NEW(rs_output, 1);
    struct stat status;
    output->in_place = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    /* Writing through a link replaces its target, and keeps the link. */
    output->path = output->in_place ? NULL : realpath(path, NULL);
    if (!output->path)
        output->path = rs_text_new("%s", path);
    output->descriptor = output->in_place ? open(path, O_WRONLY | O_CLOEXEC) : open_unnamed(output);
    if (output->descriptor < 0) {
        rs_error_set_errno(error, "cannot write %s", path);
        rs_error_set(error, RS_ERROR_FAILED, "%s. Name a file in a folder that you can write to", error->message);
        rs_output_destroy(&output);
    }
    return output;
}

bool rs_output_check(const char *path, rs_error *error)
{
    /* Opening and closing a pipe would end its reader. */
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
        return true;
    rs_output *output = rs_output_open(path, error);
    bool opened = output != NULL;
    rs_output_destroy(&output);
    return opened;
}

bool rs_output_commit(rs_output *output, rs_error *error)
{
    if (output->in_place)
        return true;
    if (!output->temporary_path) {
        /* A link cannot replace a file, so the name comes in two steps. */
        char source[64];
        snprintf(source, sizeof source, "/proc/self/fd/%d", output->descriptor);
        output->temporary_path = temporary_name(output->path);
        unlink(output->temporary_path);
        if (linkat(AT_FDCWD, source, AT_FDCWD, output->temporary_path, AT_SYMLINK_FOLLOW) != 0)
            return rs_fail_errno(error, "cannot write %s", output->path);
    }
    if (rename(output->temporary_path, output->path) != 0)
        return rs_fail_errno(error, "cannot write %s", output->path);
    free(output->temporary_path);
    output->temporary_path = NULL;
    return true;
}

void rs_output_destroy(rs_output **output)
{
    rs_output *doomed = *output;
    if (!doomed)
        return;
    if (doomed->descriptor >= 0)
        close(doomed->descriptor);
    if (doomed->temporary_path)
        unlink(doomed->temporary_path);
    free(doomed->temporary_path);
    free(doomed->path);
    free(doomed);
    *output = NULL;
}

int rs_file_open_scratch(const char *folder)
{
    /* A file that has a name even for a moment stays behind if the process is killed then. */
    int descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor >= 0)
        return descriptor;
    /* Network file systems have no nameless files. */
    char *path = rs_text_new("%s/scratch-XXXXXX", folder);
    descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    free(path);
    return descriptor;
}

/* Accounts for one system call's result. False when the transfer cannot go on. */
static bool advance(ssize_t moved, size_t *done)
{
    if (moved == 0)
        errno = EIO;
    if (moved > 0)
        *done += (size_t)moved;
    return moved > 0 || errno == EINTR;
}

bool rs_file_write(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;)
        if (!advance(write(descriptor, (const char *)bytes + done, size - done), &done))
            return false;
    return true;
}

bool rs_file_write_at(int descriptor, const void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;)
        if (!advance(pwrite(descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done)), &done))
            return false;
    return true;
}

bool rs_file_read_at(int descriptor, void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;)
        if (!advance(pread(descriptor, (char *)bytes + done, size - done, (off_t)(offset + done)), &done))
            return false;
    return true;
}

bool rs_mapping_create(rs_mapping *mapping, int descriptor)
{
    *mapping = (rs_mapping){0};
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return false;
    if (status.st_size == 0)
        return true;
    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, descriptor, 0);
    if (bytes == MAP_FAILED) /* NOLINT(performance-no-int-to-ptr) */
        return false;
    *mapping = (rs_mapping){.bytes = bytes, .size = (size_t)status.st_size};
    return true;
}

bool rs_mapping_open(rs_mapping *mapping, const char *path, rs_error *error)
{
    *mapping = (rs_mapping){0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool opened = descriptor >= 0 && rs_mapping_create(mapping, descriptor);
    if (!opened)
        rs_error_set_errno(error, "cannot read %s", path);
    if (descriptor >= 0)
        close(descriptor);
    return opened;
}

void rs_mapping_release(rs_mapping *mapping)
{
    if (mapping->bytes)
        munmap((void *)mapping->bytes, mapping->size);
    *mapping = (rs_mapping){0};
}

const char *rs_folder_for_scratch(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

const char *rs_folder_home(void)
{
    const char *home = getenv("HOME");
    if (home && *home)
        return home;
    const struct passwd *user = getpwuid(getuid());
    return user ? user->pw_dir : ".";
}

bool rs_folder_create(const char *path, rs_error *error)
{
    char *partial = rs_text_new("%s/", path);
    bool made = true;
    for (char *slash = strchr(partial + 1, '/'); made && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(partial, 0777) != 0 && errno != EEXIST)
            made = rs_fail_errno(error, "cannot make the folder %s", partial);
        *slash = '/';
    }
    free(partial);
    return made;
}

uint64_t rs_file_stamp(uint64_t hash, const char *path)
{
    return rs_file_stamp_in(hash, AT_FDCWD, path);
}

uint64_t rs_file_stamp_in(uint64_t hash, int folder, const char *name)
{
    struct stat status;
    if (fstatat(folder, name, &status, 0) != 0)
        return rs_hash_mix(hash, 0);
    hash = rs_hash_mix(hash, (uint64_t)status.st_size);
    hash = rs_hash_mix(hash, (uint64_t)status.st_mtim.tv_sec);
    return rs_hash_mix(hash, (uint64_t)status.st_mtim.tv_nsec);
}

bool rs_path_exceeds(const char *path, uint64_t bytes)
{
    FTS *walk = *path ? fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL) : NULL;
    uint64_t total = 0;
    for (const FTSENT *entry; walk && total <= bytes && (entry = fts_read(walk));)
        total += entry->fts_info == FTS_F ? (uint64_t)entry->fts_statp->st_size : 0;
    if (walk)
        fts_close(walk);
    return total > bytes;
}
