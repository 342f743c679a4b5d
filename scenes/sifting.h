/* How the view's filter and highlight reach a scene's queries, and what they leave out its colours. */
#pragma once

#include "scenes/methods.h"

/* For figures, which follow the filter alone, and for what is drawn, which follows the highlight too. */
void rs_view_filter_query(const rs_view *view, rs_query *query);
void rs_view_sift_query(const rs_view *view, rs_query *query);

/* rs_asker_get, after rs_view_sift_query. Null for messages or collectives that the view hides. */
const rs_answer *rs_shot_ask(const rs_shot *shot, const char *slot_name, uint32_t number, rs_query *query);

/* The same for a channel's metric. The highlight reaches only that of the colour. */
const rs_answer *rs_shot_ask_metric(const rs_shot *shot, const char *slot_name, uint32_t number, rs_channel channel,
                                    rs_query *query);

/* Whether the highlight picks out calls or ranks. */
bool rs_view_highlights_states(const rs_view *view);

/* Whether the filter or the highlight may mute states. */
bool rs_view_mutes(const rs_view *view);

/* The `hidden` of rs_palette_state with which to draw the span. */
static inline unsigned rs_view_hidden_in(const rs_view *view, const rs_span *span)
{
    return span->muted ? (1U << RS_STATES) - 1 : view->hidden;
}

/* Explains the muted colour, if it may appear. */
void rs_legend_add_muted(rs_legend *legend, const rs_view *view);

/* Lets messages recede behind highlighted calls. */
void rs_view_sift_palette(const rs_view *view, rs_palette *palette);
