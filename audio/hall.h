/* Where the ranks stand and where they are heard from. */
#pragma once

/* In the scene's own right-handed coordinates and units. The zero hall is that of a flat picture: the first rank to
 * the listener's left, and the last to the right. */
typedef struct rs_hall {
    float listener[3];
    float forward[3]; /* where the listener looks; these two need be neither unit vectors nor at right angles */
    float up[3];
    float first_rank[3]; /* the chosen ranks stand evenly on the line between these, at the playhead */
    float last_rank[3];
} rs_hall;
