/* Where the ranks stand and where they are heard from. */
#pragma once

#include "audio/block.h"

/* So many ranks are seated whether they sound or not, evenly from those that are shown. */
enum { RS_HALL_EVEN_SEATS = 64, RS_HALL_SEAT_LIMIT = RS_HALL_EVEN_SEATS + RS_VOICE_LIMIT };

typedef struct rs_seat {
    uint32_t rank;
    float place; /* as a voice's */
    float at[3];
} rs_seat;

/* In the scene's own right-handed coordinates and units. A voice stands on its rank's seat, or else on the seat with
 * the nearest place. A hall without seats is that of a flat picture: the first rank to the listener's left, and the
 * last to the right. */
typedef struct rs_hall {
    float listener[3];
    float forward[3]; /* where the listener looks; these two need be neither unit vectors nor at right angles */
    float up[3];
    float size; /* the longest side of what the scene shows, by which near and far are told */
    /* The tangent of the angle from the picture's middle to its nearer edge, which is heard at 45 degrees. 0 where
     * the listener is a head that turns, and must hear each rank just where it is. */
    float lens;
    rs_seat seats[RS_HALL_SEAT_LIMIT];
    size_t seat_count;
} rs_hall;

/* The ranks that voices stand on. The sound tells them, so that the next hall can have a seat for each. */
typedef struct rs_voiced {
    uint32_t ranks[RS_VOICE_LIMIT];
    size_t count;
} rs_voiced;
