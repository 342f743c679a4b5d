/* Destroys things on a thread of its own, in the order in which it gets them. An asker waits for its queries, and a
 * source may free a large file, and no frame should wait for either. One thread uses it. */
#pragma once

#include "app/panels/lineups.h"
#include "reduce/query/asker.h"

typedef struct rs_disposal rs_disposal;

/* Any of them may be null. The source goes last. */
typedef struct rs_refuse {
    rs_asker *asker;
    rs_lineups *lineups;
    rs_source *source;
} rs_refuse;

rs_disposal *rs_disposal_create(void);

/* Waits until all is gone. */
void rs_disposal_destroy(rs_disposal **disposal);

void rs_disposal_add(rs_disposal *disposal, rs_refuse refuse);
