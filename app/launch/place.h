/* The path that a recording goes to, through its life: claimed as a live folder, then packed or given back. */
#pragma once

#include "trace/log/catalog.h"

/* In the folder: a byte for each wrapper of a team that has ended, and a link to the recording to be replaced. */
#define RS_PLACE_ENDED_NAME "ended"
#define RS_PLACE_PREVIOUS_NAME "previous"

typedef struct rs_place {
    char *folder;   /* absolute, since the ranks may run anywhere */
    char *previous; /* where the recording to be replaced waits; or null */
    int marker;     /* locked, to show other processes that the run is live */
} rs_place;

/* Makes the live folder. With `force`, a recording at the path steps aside, and nothing else ever does. */
bool rs_place_claim(rs_place *place, const char *path, bool force, rs_error *error);

/* Whether a `record` holds the path now. */
bool rs_place_is_live(const char *path);

/* Where the recording waits that the folder's run was to replace, to be freed; or null. */
char *rs_place_find_previous(const char *folder);

/* Tells the user if the path is a folder that no `record` holds, and what waits beside it. */
void rs_place_say_if_left(const char *path);

typedef RS_ARRAY(char *) rs_place_notes;

/* What the capture library had to say, in order. The texts are kept in the arena. */
rs_place_notes rs_place_read_notes(const rs_place *place, rs_arena *texts);

/* Waits, for a bounded time, until the ranks' spools are copied. Returns how many are not. */
size_t rs_place_await_spools(const rs_place *place);

/* Deletes the previous recording, and turns the folder into one file. After a failure the folder is still there. */
bool rs_place_pack(rs_place *place, const rs_log_catalog *catalog, rs_error *error);

/* Deletes the folder, and brings the previous recording back. */
void rs_place_give_back(rs_place *place);

void rs_place_release(rs_place *place);
