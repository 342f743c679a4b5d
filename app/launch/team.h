/* `record` as a wrapper after the launcher, where each rank has one and all share a recording. That of rank 0 claims
 * the place, and the last to end packs it. */
#pragma once

#include "app/launch/place.h"

typedef struct rs_team {
    uint32_t rank;
    uint32_t size; /* 1 for a `record` that is alone */
} rs_team;

/* From the environment that a launcher gives its ranks. */
rs_team rs_team_find(char *const *launch);

bool rs_team_take_place(rs_team team, rs_place *place, const char *path, bool force, rs_error *error);

/* Says that this wrapper's command has ended. True for the last, which then has the place as if it had claimed it. */
bool rs_team_leave(rs_team team, rs_place *place);
