/* The path that a recording goes to, through its life: claimed as a live folder, then packed or given back. */
#pragma once

#include "trace/log/catalog.h"

/* In the folder of a team of wrappers. */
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
