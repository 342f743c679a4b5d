/* A hash map from 64-bit keys to values of one size. One thread at a time. */
#pragma once

#include "base/units.h"

typedef struct rs_map {
    size_t value_size; /* set this, and leave the rest zero */
    size_t count;
    size_t capacity;
    unsigned char *slots;
} rs_map;

#define RS_MAP_OF(type) ((rs_map){.value_size = sizeof(type)})

/* A value is aligned to 16 bytes, and its address holds until the next insertion or removal. */
void *rs_map_find(const rs_map *map, uint64_t key);

/* The key's value, which is zeroed if the key is new. */
void *rs_map_insert(rs_map *map, uint64_t key) __attribute__((returns_nonnull));
void rs_map_remove(rs_map *map, uint64_t key);

/* Visits the values in no particular order: start with *cursor at 0, and stop at null. `key` may be null. */
void *rs_map_next(const rs_map *map, size_t *cursor, uint64_t *key);

/* Leaves an empty map of the same kind. */
void rs_map_release(rs_map *map);

/* Folds a value into a hash. The result is the same on every machine and in every version. */
static inline uint64_t rs_hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    hash = (hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return hash ^ hash >> 29;
}

uint64_t rs_hash_text(uint64_t hash, const char *text);

/* Quicker, for keys that are never stored. */
static inline uint64_t rs_hash_word(uint64_t hash, const char *text)
{
    for (;;) {
        uint64_t letters = 0;
        for (unsigned count = 0; count < sizeof letters; count++, text++) {
            if (!*text)
                return rs_hash_mix(hash, letters << 8 | count);
            letters = letters << 8 | (unsigned char)*text;
        }
        hash = rs_hash_mix(hash, letters);
    }
}
