/* How the processes of a crew write one file. All call each of these, and a failure is kept in the builder's file. */
#pragma once

#include "trace/store/build/builder.h"

/* From the file's present size on, gives each process stripes as wide as its share of the locations is large. */
void rs_striping_begin(rs_builder *builder, rs_sharing sharing);

/* Writes what the workers have buffered. Afterwards any process can read it, and the file's size is past all of it. */
void rs_striping_end(rs_builder *builder);

/* These two wait for nobody. The first lets other nodes see what this process wrote. The second, which follows the
 * first, forgets this node's copy, before the file is written anew. */
void rs_striping_publish(rs_builder *builder);
void rs_striping_forget(const rs_builder *builder);
