#include "trace/store/layout.h"

#if RS_HAVE_XXHASH
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t rs_index_check(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}
#else
#include <string.h>

#include "base/map.h"

/* Slower, and another value: each kind of build takes the other's index for damaged, and builds its own. */
uint64_t rs_index_check(const void *bytes, size_t size)
{
    uint64_t hash = size;
    for (size_t done = 0; done < size; done += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + done, RS_MIN(size - done, sizeof word));
        hash = rs_hash_mix(hash, word);
    }
    return hash;
}
#endif

uint32_t rs_directory_check(const rs_directory_entry *entry, uint64_t page, const unsigned char *bytes)
{
    return (uint32_t)(rs_index_check(entry, offsetof(rs_directory_entry, check)) + rs_index_check(bytes, entry->size) +
                      page);
}
