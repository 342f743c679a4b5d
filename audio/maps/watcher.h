/* Reads a sound map again when its file, or a pipeline that it names, is edited or replaced. One thread uses it. */
#pragma once

#include "audio/sound_map.h"
#include "reduce/query/source.h"

/* The files are looked at this often, and read once they have stood still for as long. */
#define RS_MAP_WATCH_INTERVAL (RS_SECOND / 5)

typedef struct rs_map_watcher rs_map_watcher;

/* Null for a shipped map, which cannot change. An edited map must suit the source, which must outlive the watcher. */
rs_map_watcher *rs_map_watcher_create(rs_sound_choice choice, rs_source *source);
void rs_map_watcher_destroy(rs_map_watcher **watcher);

/* Accepts a null watcher. */
void rs_map_watcher_set_source(rs_map_watcher *watcher, rs_source *source);

typedef enum rs_map_news {
    RS_MAP_UNCHANGED,
    RS_MAP_RELOADED, /* the choice has been released, and owns the new map: hand it to the player */
    RS_MAP_WRONG,    /* the error says where, once for each edit, and the choice is as it was */
} rs_map_news;

/* Call in every frame while sound plays, with rs_clock_now and a choice that owns its map. It never waits, and accepts
 * a null watcher. A solo stays if the new map has a stream of its name. */
rs_map_news rs_map_watcher_poll(rs_map_watcher *watcher, rs_time now, rs_sound_choice *choice, rs_error *error);
