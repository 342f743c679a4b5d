/* What regions, spans and rows are called and how they are coloured, alike in every scene and panel. */
#pragma once

#include "base/text.h"
#include "scenes/view.h"

/* Of a message, or that the trace does not tell it. */
rs_label rs_label_size(const rs_source *source, uint64_t bytes);

/* What labels a rank's row: its number, or where ranks stand for threads that and the thread's name. */
rs_label rs_label_row(const rs_source *source, uint32_t rank);

/* "Rank", or "Thread". */
const char *rs_rows_title(const rs_source *source);

bool rs_is_main_thread(const rs_source *source, uint32_t location);

/* What a region is called in a picture. It may be any bytes. */
const char *rs_region_title(const rs_source *source, uint32_t region);

/* What the rank that is waited for did: "sent late". */
const char *rs_wait_reason(rs_wait_kind kind);

/* How a span is shown. Its name may be any bytes. */
typedef struct rs_span_look {
    const char *name;
    rs_state state;
    float tone;
} rs_span_look;

rs_span_look rs_span_look_of(const rs_source *source, const rs_span *span);

/* In the timeline and the panels, where a region may have a dye. */
rs_color rs_span_color(const rs_source *source, const rs_view *view, const rs_span *span);
