/* OTF2 archives, as Score-P and others write them, read through libotf2. */
#pragma once

#include "trace/format.h"

extern const rs_format rs_format_otf2; /* only in a build with libotf2 */
