/* A source file in a page, to read and to download. It may hold any bytes. */
#pragma once

#include <stdio.h>

#include "base/file.h"

/* With an `original`, which may be null, the lines that came and went since are marked. */
void rs_listing_write(FILE *page, const char *name, const rs_mapping *source, const rs_mapping *original);
