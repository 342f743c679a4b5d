#include "base/map.h"

#include <string.h>

#include "base/memory.h"

enum { FIRST_CAPACITY = 16, VALUE_ALIGNMENT = 16 };

/* The value follows. Collisions probe linearly. */
typedef struct slot {
    uint64_t key;
    uint64_t used;
} slot;

static size_t slot_size(const rs_map *map)
{
    return sizeof(slot) + (map->value_size + VALUE_ALIGNMENT - 1) / VALUE_ALIGNMENT * VALUE_ALIGNMENT;
}

static slot *slot_at(const rs_map *map, size_t index)
{
    return (slot *)(map->slots + index * slot_size(map));
}

static size_t home(const rs_map *map, uint64_t key)
{
    /* The high bits of a product with 2^64 over the golden ratio, which spread numbers in a row without a collision. */
    return key * UINT64_C(0x9e3779b97f4a7c15) >> (65 - rs_bit_width(map->capacity));
}

/* The key's slot, or the free one where it belongs. */
static inline size_t locate(const rs_map *map, uint64_t key)
{
    size_t index = home(map, key);
    while (slot_at(map, index)->used && slot_at(map, index)->key != key)
        index = (index + 1) & (map->capacity - 1);
    return index;
}

static void grow(rs_map *map)
{
    rs_map old = *map;
    map->capacity = RS_MAX(2 * old.capacity, FIRST_CAPACITY);
    map->slots = rs_allocate(map->capacity, slot_size(map));
    for (size_t index = 0; index < old.capacity; index++) {
        const slot *entry = slot_at(&old, index);
        if (entry->used)
            memcpy(slot_at(map, locate(map, entry->key)), entry, slot_size(map));
    }
    free(old.slots);
}

void *rs_map_find(const rs_map *map, uint64_t key)
{
    if (map->count == 0)
        return NULL;
    slot *entry = slot_at(map, locate(map, key));
    return entry->used ? entry + 1 : NULL;
}

void *rs_map_insert(rs_map *map, uint64_t key)
{
    if (2 * (map->count + 1) > map->capacity)
        grow(map);
    slot *entry = slot_at(map, locate(map, key));
    if (!entry->used) {
        *entry = (slot){.key = key, .used = true};
        memset(entry + 1, 0, map->value_size);
        map->count++;
    }
    return entry + 1;
}

void rs_map_remove(rs_map *map, uint64_t key)
{
    if (map->count == 0)
        return;
    size_t mask = map->capacity - 1;
    size_t hole = locate(map, key);
    if (!slot_at(map, hole)->used)
        return;
    /* Entries that had to probe past the hole move back into it. */
    for (size_t next = (hole + 1) & mask; slot_at(map, next)->used; next = (next + 1) & mask) {
        size_t displacement = (next - home(map, slot_at(map, next)->key)) & mask;
        if (displacement >= ((next - hole) & mask)) {
            memcpy(slot_at(map, hole), slot_at(map, next), slot_size(map));
            hole = next;
        }
    }
    slot_at(map, hole)->used = false;
    map->count--;
}

void *rs_map_next(const rs_map *map, size_t *cursor, uint64_t *key)
{
    while (*cursor < map->capacity) {
        slot *entry = slot_at(map, (*cursor)++);
        if (!entry->used)
            continue;
        if (key)
            *key = entry->key;
        return entry + 1;
    }
    return NULL;
}

void rs_map_release(rs_map *map)
{
    free(map->slots);
    *map = (rs_map){.value_size = map->value_size};
}

uint64_t rs_hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = rs_hash_mix(hash, (unsigned char)*text);
    return rs_hash_mix(hash, 0);
}
