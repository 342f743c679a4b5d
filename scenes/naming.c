#include "scenes/naming.h"

#include "scenes/canvas.h"

rs_label rs_label_size(const rs_source *source, uint64_t bytes)
{
    return rs_source_summary(source)->facts.lacks & RS_LACKS_SIZES ? (rs_label){"unknown size"} : rs_label_bytes(bytes);
}

rs_label rs_label_row(const rs_source *source, uint32_t rank)
{
    enum { LONGEST_NAME = 26 };
    char name[LONGEST_NAME] = "";
    if (rs_source_summary(source)->facts.by_thread)
        rs_name_clean(name, sizeof name, rs_source_location(source, rs_source_rank(source, rank).first_location).name);
    rs_label label;
    snprintf(label.text, sizeof label.text, "%u%s%s", rank, *name ? " · " : "", name);
    return label;
}

const char *rs_rows_title(const rs_source *source)
{
    return rs_source_summary(source)->facts.by_thread ? "Thread" : "Rank";
}

bool rs_is_main_thread(const rs_source *source, uint32_t location)
{
    return rs_source_rank(source, rs_source_location(source, location).rank).first_location == location;
}

const char *rs_region_title(const rs_source *source, uint32_t region)
{
    return region == RS_REGION_UNNAMED ? "computing" : rs_source_region(source, region).name;
}

const char *rs_wait_reason(rs_wait_kind kind)
{
    static const char *const reasons[RS_WAIT_KINDS] = {
        [RS_WAIT_LATE_SENDER] = "sent late",
        [RS_WAIT_LATE_RECEIVER] = "received late",
        [RS_WAIT_COLLECTIVE] = "arrived last",
    };
    return reasons[kind];
}

rs_span_look rs_span_look_of(const rs_source *source, const rs_span *span)
{
    rs_region region = rs_source_region(source, span->region);
    bool waits = span->depth == RS_NONE && span->waiting > 0;
    return (rs_span_look){
        .name = rs_region_title(source, span->region),
        .state = waits ? RS_STATE_WAITING : rs_state_of(region.activity),
        .tone = region.tone,
    };
}

rs_color rs_span_color(const rs_source *source, const rs_view *view, const rs_span *span)
{
    if (rs_span_look_of(source, span).state == RS_STATE_WAITING)
        return rs_palette_of(view->theme)->states[RS_STATE_WAITING];
    return rs_dyes_color(&view->dyes, view->theme, rs_source_region(source, span->region));
}
