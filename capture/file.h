/* The files of a live recording, written so that no failure can reach the program. All return 0 or an error number.
 *
 * None is kept open: a program may close descriptors that it does not know, and reuse their numbers. */
#pragma once

#include <stdint.h>
#include <sys/uio.h>

/* Maps `size` more bytes of a file that has `offset` bytes, and creates it if that is none. */
int rs_file_map_more(const char *path, uint64_t offset, size_t size, void **mapping);

int rs_file_put(const char *path, uint64_t offset, const struct iovec *parts, int count);
