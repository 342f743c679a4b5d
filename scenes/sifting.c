#include "scenes/sifting.h"

#include <string.h>

static const float RECEDING = 0.72F;

void rs_view_filter_query(const rs_view *view, rs_query *query)
{
    memcpy(query->filter, view->filter, sizeof query->filter);
    *query->highlight = '\0';
}

void rs_view_sift_query(const rs_view *view, rs_query *query)
{
    rs_view_filter_query(view, query);
    memcpy(query->highlight, view->highlight, sizeof query->highlight);
}

static bool is_hidden(const rs_view *view, rs_query_kind kind)
{
    if (kind == RS_QUERY_MESSAGES || kind == RS_QUERY_CHORDS)
        return rs_view_hides(view, RS_OVERLAY_MESSAGES);
    return kind == RS_QUERY_COLLECTIVES && rs_view_hides(view, RS_OVERLAY_COLLECTIVES);
}

const rs_answer *rs_shot_ask(const rs_shot *shot, const char *slot_name, uint32_t number, rs_query *query)
{
    if (is_hidden(shot->view, query->kind))
        return NULL;
    rs_view_sift_query(shot->view, query);
    return rs_asker_get(shot->trace->asker, slot_name, number, query);
}

const rs_answer *rs_shot_ask_metric(const rs_shot *shot, const char *slot_name, uint32_t number, rs_channel channel,
                                    rs_query *query)
{
    (channel == RS_CHANNEL_COLOR ? rs_view_sift_query : rs_view_filter_query)(shot->view, query);
    return rs_asker_get(shot->trace->asker, slot_name, number, query);
}

bool rs_view_highlights_states(const rs_view *view)
{
    return rs_terms_subjects(view->highlight) & (RS_FILTER_VISITS | RS_FILTER_RANKS);
}

bool rs_view_mutes(const rs_view *view)
{
    return rs_view_highlights_states(view) || rs_terms_subjects(view->filter) & RS_FILTER_VISITS;
}

void rs_legend_add_muted(rs_legend *legend, const rs_view *view)
{
    rs_color muted = rs_palette_of(view->theme)->muted;
    if (rs_view_mutes(view))
        rs_legend_add(legend, RS_LEGEND_SWATCH, rs_view_highlights_states(view) ? "Not highlighted" : "Filtered out",
                      "Nothing here passes. Where anything does, that shows instead", muted, muted);
}

void rs_view_sift_palette(const rs_view *view, rs_palette *palette)
{
    unsigned subjects = rs_terms_subjects(view->highlight);
    if (subjects & RS_FILTER_VISITS && !(subjects & RS_FILTER_MESSAGES) && !view->scene->chart)
        palette->message = rs_color_mix(palette->message, palette->muted, RECEDING);
}
