#include "audio/maps/store.h"

#include "base/file.h"

rs_map_store *rs_map_store_create(void)
{
    rs_map_store *store = RS_NEW(rs_map_store, 1);
    atomic_init(&store->owners, 1);
    store->map = (rs_sound_map){.streams = store->streams, .gauges = store->gauges, .store = store};
    return store;
}

void rs_map_store_destroy(rs_map_store **store)
{
    if (*store && atomic_fetch_sub(&(*store)->owners, 1) == 1) {
        rs_settings_release(&(*store)->settings);
        RS_ARRAY_RELEASE((*store)->files);
        free(*store);
    }
    *store = NULL;
}

void rs_map_store_note_file(rs_map_store *store, const char *path)
{
    RS_ARRAY_PUSH(store->files, path);
    store->stamp = rs_file_stamp(store->stamp, path);
}

uint64_t rs_map_store_stamp_now(const rs_map_store *store)
{
    uint64_t stamp = 0;
    for (size_t index = 0; index < store->files.count; index++)
        stamp = rs_file_stamp(stamp, store->files.items[index]);
    return stamp;
}
