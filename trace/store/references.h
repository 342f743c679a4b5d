/* Checks that the parts of an index's catalogue refer only to what is there. */
#pragma once

#include "trace/store/index.h"

/* Checksums cannot tell this of a file that a faulty writer made. Rows are trusted once their page passes its own. */
bool rs_index_references_hold(const rs_index *index);
