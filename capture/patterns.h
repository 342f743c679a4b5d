/* Which routines the user's patterns keep. Their names come from the symbol table of their file. */
#pragma once

#include "capture/objects.h"

bool rs_patterns_keep(const rs_object *object, uint64_t offset);
