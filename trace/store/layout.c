#include "trace/store/layout.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t rs_index_check(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

uint32_t rs_directory_check(const rs_directory_entry *entry, uint64_t page, const unsigned char *bytes)
{
    return (uint32_t)(XXH3_64bits(entry, offsetof(rs_directory_entry, check)) + XXH3_64bits(bytes, entry->size) + page);
}
