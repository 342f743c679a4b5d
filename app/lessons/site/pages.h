/* The whole pages: the index, and that of a lesson. Each holds its style and script, and appears after its media. */
#pragma once

#include "app/lessons/site/chapter.h"

#define RS_SITE_PAGE "index.html"

/* `next` may be null. */
bool rs_site_write_lesson(rs_chapter *chapter, const rs_chapter *next, rs_error *error);
bool rs_site_write_index(const rs_chapter *chapters, size_t count, const char *folder, rs_error *error);
