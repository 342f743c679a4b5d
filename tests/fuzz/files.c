#include "tests/fuzz/files.h"

#include <fcntl.h>
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/map.h"
#include "trace/log/layout.h"
#include "trace/sample.h"

static const char SEPARATOR[] = "\n--8<--\n";

void fuzz_write(const char *path, fuzz_input input)
{
    /* Some file systems write a file to the disk at once if it is truncated and written again. */
    unlink(path);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0 || !rs_file_write(descriptor, input.bytes, input.size))
        abort();
    close(descriptor);
}

fuzz_input fuzz_next_part(fuzz_input *rest)
{
    fuzz_input part = *rest;
    const unsigned char *found = memmem(rest->bytes, rest->size, SEPARATOR, strlen(SEPARATOR));
    part.size = found ? (size_t)(found - rest->bytes) : rest->size;
    size_t taken = part.size + (found ? strlen(SEPARATOR) : 0);
    rest->bytes += taken;
    rest->size -= taken;
    return part;
}

void fuzz_write_part(const char *path, fuzz_input part)
{
    if (part.size > 0)
        fuzz_write(path, part);
    else
        unlink(path);
}

unsigned char *fuzz_copy(fuzz_input input)
{
    return memcpy(rs_allocate(input.size, 1), input.bytes, input.size);
}

uint64_t fuzz_hash(fuzz_input input)
{
    return rs_hash_mix(rs_log_hash(1, input.bytes, input.size), input.size);
}

void fuzz_empty_folder(const char *folder)
{
    mkdir(folder, 0700);
    rs_paths inside = rs_paths_in(folder);
    for (size_t index = 0; index < inside.count; index++)
        unlink(inside.items[index]);
    rs_paths_release(&inside);
}

/* ASan would not see a read between the end of a mapped file and the end of its last page. The linker puts these in
 * place of the C library's. NOLINTBEGIN(bugprone-reserved-identifier) */
void *__real_mmap64(void *place, size_t size, int access, int flags, int descriptor, off_t offset);
int __real_munmap(void *place, size_t size);

static inline size_t rest_of_page(size_t size)
{
    return -size % (size_t)getpagesize();
}

void *__wrap_mmap64(void *place, size_t size, int access, int flags, int descriptor, off_t offset)
{
    char *bytes = __real_mmap64(place, size, access, flags, descriptor, offset);
    if (bytes != MAP_FAILED)
        ASAN_POISON_MEMORY_REGION(bytes + size, rest_of_page(size));
    return bytes;
}

int __wrap_munmap(void *place, size_t size)
{
    ASAN_UNPOISON_MEMORY_REGION(place, size + rest_of_page(size));
    return __real_munmap(place, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */
