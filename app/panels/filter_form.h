/* Builds a filter for someone who does not know its language: for a key and a sense it offers the trace's names, round
 * bounds and what is typed, and each offer is switched on or off in the filter's text. The zero value is closed. */
#pragma once

#include "scenes/view.h"

enum { RS_FILTER_FORM_TEXT_SIZE = 256, RS_FILTER_SENSES = 2 };

/* A key as the form presents it. */
typedef struct rs_filter_topic {
    const char *heading; /* on the first of a group */
    const char *title;
    rs_term_key key;
    const char *question;
    const char *prompt;        /* in the empty field */
    const char *const *bounds; /* on offer, ending with null. Null for a key that takes a list */
} rs_filter_topic;

enum { RS_FILTER_TOPICS = 13 };
extern const rs_filter_topic rs_filter_topics[RS_FILTER_TOPICS];

/* "Only these" and "All but these", or "At least" and "At most". */
const char *rs_filter_sense_title(const rs_filter_topic *topic, size_t sense);

typedef enum rs_filter_offer_kind {
    RS_FILTER_OFFER_NAME,       /* of the trace, which stands for itself alone */
    RS_FILTER_OFFER_VALUE,      /* as a term writes it */
    RS_FILTER_OFFER_EXPRESSION, /* a regular one */
    RS_FILTER_OFFER_TERM,       /* a whole one, of any key */
} rs_filter_offer_kind;

/* The texts may be any bytes. */
typedef struct rs_filter_offer {
    rs_filter_offer_kind kind;
    const char *value;
    const char *title;
    const char *remark; /* may be null */
} rs_filter_offer;

typedef RS_ARRAY(rs_filter_offer) rs_filter_offers;

typedef struct rs_filter_form {
    const rs_source *source;
    bool open;
    size_t topic;
    size_t sense;
    char text[RS_FILTER_FORM_TEXT_SIZE];
    unsigned clearings; /* of the text, so that its field can tell */
    rs_filter_offers rows;
    size_t highlighted; /* beyond the rows if none is */
    size_t first_shown;
    bool held;        /* by a mouse button that was pressed on it */
    rs_error failure; /* of the last row that was taken */

    rs_filter_offers offers; /* of the topic, whatever is typed */
    rs_arena offer_texts;
    rs_arena row_texts;
} rs_filter_form;

/* Opens the form at a topic. It costs sorting the topic's names. */
void rs_filter_form_open(rs_filter_form *form, size_t topic, const rs_view *view);
void rs_filter_form_release(rs_filter_form *form);

/* Call when the text or the sense has changed. */
void rs_filter_form_list(rs_filter_form *form);

bool rs_filter_form_holds(const rs_filter_form *form, size_t row, const char *filter);

/* Switches the row on or off. A list grows by it, and a bound gives way to it. A name that a pattern keeps
 * is switched by a term against it. A failure leaves the filter alone. */
void rs_filter_form_take(rs_filter_form *form, size_t row, char filter[RS_FILTER_SIZE]);

/* What the trace and the selection have for a key, in order and each once. */
void rs_filter_offers_gather(rs_filter_form *form, const rs_view *view);
