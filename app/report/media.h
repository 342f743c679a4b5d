/* The pictures and the sound of a report's page. Each function writes whole figures only. */
#pragma once

#include "app/report/report.h"

/* All pictures of a page share a fixed number of bytes, so each needs to know how many findings get one. */
typedef struct rs_media {
    FILE *page;
    const rs_study *study;
    size_t pictured_findings;
} rs_media;

#if RS_HAVE_VIEWER
bool rs_media_write_finding(const rs_media *media, const rs_finding_row *finding, rs_error *error);
bool rs_media_write_scenes(const rs_media *media, rs_error *error);
bool rs_media_write_sound(const rs_media *media, rs_error *error);
#else
static inline bool rs_media_write_scenes(const rs_media *media, rs_error *error)
{
    return rs_fail(error, "this build of Rankscape has no viewer");
}

static inline bool rs_media_write_finding(const rs_media *media, const rs_finding_row *finding, rs_error *error)
{
    return rs_media_write_scenes(media, error);
}

static inline bool rs_media_write_sound(const rs_media *media, rs_error *error)
{
    return rs_media_write_scenes(media, error);
}
#endif
