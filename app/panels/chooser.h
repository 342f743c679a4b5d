/* Chooses the metric for one of a scene's channels or for the ranks' order, from those on offer or by a typed name. A
 * metric is tried on the trace before it is bound, so one that fails never reaches a scene. The zero value is closed.
 */
#pragma once

#include "reduce/query/asker.h"
#include "scenes/view.h"

enum { RS_CHOOSER_TEXT_SIZE = 512 };

typedef struct rs_offer {
    const char *name;   /* any bytes; null for the scene's own choice */
    const char *remark; /* what it is */
} rs_offer;

typedef struct rs_chooser_parameters {
    rs_source *source;
    const rs_rank_set *ranks;
    rs_arena *bindings; /* must outlive every view that gets one */
    void (*wake)(void *unused);
} rs_chooser_parameters;

typedef struct rs_chooser {
    rs_chooser_parameters trace;
    bool open;
    rs_channel channel;           /* RS_CHANNEL_COUNT for the order of the ranks */
    const struct rs_scene *chart; /* from whose button it drops; null for the toolbar's */
    rs_box button;
    char text[RS_CHOOSER_TEXT_SIZE];
    RS_ARRAY(rs_offer) rows; /* the offers that hold the text, and then the text itself */
    size_t highlighted;
    size_t first_shown;
    const rs_binding *tried; /* null unless a trial is under way */
    rs_error failure;        /* of the last choice */

    RS_ARRAY(rs_offer) offers;
    bool has_counters; /* among the offers */
    rs_asker *trial;
} rs_chooser;

static inline bool rs_chooser_sorts(const rs_chooser *chooser)
{
    return chooser->open && chooser->channel == RS_CHANNEL_COUNT;
}

static inline bool rs_chooser_is_toolbars(const rs_chooser *chooser)
{
    return !chooser->chart && !rs_chooser_sorts(chooser);
}

void rs_chooser_open(rs_chooser *chooser, rs_channel channel);
void rs_chooser_close(rs_chooser *chooser);
void rs_chooser_release(rs_chooser *chooser);

/* Call when the ranks have changed: a trial that is under way begins again. */
void rs_chooser_retry(rs_chooser *chooser);

/* Call when the text has changed. */
void rs_chooser_filter(rs_chooser *chooser);
void rs_chooser_take(rs_chooser *chooser, size_t row, rs_view *view);

/* Call once a frame. It lists the trace's counters, and binds the metric and closes when a trial has gone well. */
void rs_chooser_advance(rs_chooser *chooser, rs_asker *asker, rs_view *view);

/* The least query that fails if the trace cannot give the metric. */
rs_query rs_chooser_trial(const rs_binding *binding, const rs_rank_set *ranks, rs_window bounds);
