/* Everything about a selected thing, as lines of text. Its tooltip is the short rs_description. */
#pragma once

#include "scenes/leads.h"

enum { RS_PORTRAIT_LINES = 72, RS_PORTRAIT_TEXT_SIZE = 256 };

/* The texts are valid UTF-8 without control characters. */
typedef struct rs_portrait_line {
    char name[sizeof(rs_growth){0}.name];
    char value[RS_PORTRAIT_TEXT_SIZE]; /* empty in a heading */
    const rs_found *lead;              /* what it names, as long as the asker's frame lasts; or null */
} rs_portrait_line;

typedef struct rs_portrait {
    char title[RS_PORTRAIT_TEXT_SIZE];
    rs_color color;
    size_t count;
    rs_portrait_line lines[RS_PORTRAIT_LINES];
    uint32_t place; /* in the source, which the last lines name; or RS_NONE */
    bool complete;  /* no answer is still to come */
} rs_portrait;

/* A visit is compared with its like on the trace's ranks within the view's bounds. Until the asker has the details,
 * it tells what the tooltip does. One portrait can be kept up to date with each asker. */
void rs_portrait_make(rs_portrait *portrait, const rs_stage_parameters *trace, const rs_view *view,
                      const rs_pick *pick);

/* A line of text for each of its own. Release with free(). */
char *rs_portrait_text(const rs_portrait *portrait);

/* The slot in which a portrait asks for details. */
#define RS_PORTRAIT_SLOT "portrait"
