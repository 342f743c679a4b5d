/* Counts and times of the visits that are not traced. They lie in a mapping of a file, and so survive a kill. */
#pragma once

#include "capture/names.h"

typedef struct rs_visit_time {
    uint64_t host;
    uint64_t entered;
    uint64_t nested;
    bool recursive;
    bool goes_on; /* it is counted as a call where it ends */
} rs_visit_time;

/* Adds a visit that ends now. */
void rs_totals_add(rs_thread *thread, rs_name *name, rs_visit_time visit);
void rs_totals_release(rs_thread *thread);
