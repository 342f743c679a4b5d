#include "audio/maps/watcher.h"

#include <string.h>

#include "audio/maps/store.h"
#include "audio/maps/supply.h"

/* It compares stamps and asks the kernel for no events, since those miss an edit made on another machine. */
struct rs_map_watcher {
    rs_source *source;
    rs_map_store *last; /* that was read, whether it was right or wrong */
    uint64_t seen;      /* the stamp at the last look */
    rs_time next_look;
};

rs_map_watcher *rs_map_watcher_create(rs_sound_choice choice, rs_source *source)
{
    if (!choice.map || choice.map->store->files.count == 0)
        return NULL;
    rs_map_watcher *watcher = RS_NEW(rs_map_watcher, 1);
    watcher->source = source;
    watcher->last = rs_sound_map_share(choice.map)->store;
    watcher->seen = watcher->last->stamp;
    return watcher;
}

void rs_map_watcher_destroy(rs_map_watcher **watcher)
{
    if (!*watcher)
        return;
    rs_map_store_destroy(&(*watcher)->last);
    free(*watcher);
    *watcher = NULL;
}

void rs_map_watcher_set_source(rs_map_watcher *watcher, rs_source *source)
{
    if (watcher)
        watcher->source = source;
}

/* An editor that saves in several steps leaves the file missing or cut short between them. */
static bool changed_and_settled(rs_map_watcher *watcher)
{
    uint64_t before = watcher->seen;
    watcher->seen = rs_map_store_stamp_now(watcher->last);
    return watcher->seen == before && watcher->seen != watcher->last->stamp;
}

static void adopt(rs_sound_choice *choice, const rs_sound_map *map)
{
    rs_sound_choice next = {rs_sound_map_share(map)};
    for (size_t index = 0; choice->solo && index < map->stream_count; index++)
        if (strcmp(map->streams[index].name, choice->solo->name) == 0)
            next.solo = &map->streams[index];
    rs_sound_choice_release(choice);
    *choice = next;
}

rs_map_news rs_map_watcher_poll(rs_map_watcher *watcher, rs_time now, rs_sound_choice *choice, rs_error *error)
{
    if (!watcher || now < watcher->next_look)
        return RS_MAP_UNCHANGED;
    watcher->next_look = now + RS_MAP_WATCH_INTERVAL;
    if (!changed_and_settled(watcher))
        return RS_MAP_UNCHANGED;
    rs_map_store *store = rs_map_store_create();
    bool right = rs_map_store_read(store, watcher->last->files.items[0], error) &&
                 rs_supply_check((rs_sound_choice){&store->map}, watcher->source, error);
    rs_map_store_destroy(&watcher->last);
    watcher->last = store;
    if (right)
        adopt(choice, &store->map);
    return right ? RS_MAP_RELOADED : RS_MAP_WRONG;
}
