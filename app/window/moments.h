/* The queue of moments at which the user acted. Moves and wheel turns that follow one another merge; clicks and keys
 * never do. The zero value is an empty queue. */
#pragma once

#include "app/panels/controls.h"
#include "base/memory.h"

typedef struct rs_moments {
    RS_ARRAY(rs_controls) queue;
    size_t next;
    rs_controls taken; /* the lasting part of the last moment taken */
} rs_moments;

/* The lasting part of the last moment added, from which to make the next. */
rs_controls rs_moments_newest(const rs_moments *moments);
void rs_moments_add(rs_moments *moments, const rs_controls *controls);
bool rs_moments_pending(const rs_moments *moments);
bool rs_moments_take(rs_moments *moments, rs_controls *controls);
void rs_moments_release(rs_moments *moments);
