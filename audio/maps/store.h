/* What lies behind a sound map, and its reading from a file. */
#pragma once

#include <stdatomic.h>

#include "audio/sound_map.h"
#include "base/settings.h"

enum { RS_SOUND_MAP_VERSION = 1 };

typedef struct rs_map_store {
    rs_sound_map map;
    atomic_size_t owners;
    rs_settings settings; /* its arena holds all of the map's texts */
    rs_stream streams[RS_VOICE_LIMIT];
    rs_gauge gauges[RS_GAUGE_LIMIT];
    double room;                  /* that the streams take together. Above 1 they are turned down */
    RS_ARRAY(const char *) files; /* those that were read or tried, the map's own first; none for a shipped map */
    uint64_t stamp;               /* theirs, each taken before it was read */
} rs_map_store;

/* It has one owner. Even a failed reading leaves the files that it tried. */
rs_map_store *rs_map_store_create(void);
bool rs_map_store_read(rs_map_store *store, const char *name, rs_error *error);
void rs_map_store_destroy(rs_map_store **store);

/* Call before reading a file. The path must last as long as the store. */
void rs_map_store_note_file(rs_map_store *store, const char *path);

/* Differs from `stamp` once one of the files has changed. */
uint64_t rs_map_store_stamp_now(const rs_map_store *store);
