/* Decodes the records that refer to names. For decode.c. */
#pragma once

#include "trace/log/decode.h"
#include "trace/log/fields.h"

typedef enum rs_log_verdict { RS_LOG_DELIVER, RS_LOG_SKIP, RS_LOG_UNDEFINED } rs_log_verdict;

/* Reads a number of the stream. Null for 0, and for a name that is not known. */
static inline const rs_log_meaning *rs_log_get_meaning(const rs_log_decoder *decoder, rs_log_fields *fields)
{
    uint64_t number = rs_log_get_number(fields);
    return number - 1 < decoder->bound.count ? decoder->bound.items[number - 1] : NULL;
}

static inline uint32_t rs_log_get_site(const rs_log_decoder *decoder, rs_log_fields *fields)
{
    const rs_log_meaning *site = rs_log_get_meaning(decoder, fields);
    return site && site->kind == RS_LOG_SITE_NAME ? site->number : 0;
}

/* BIND, OPEN, CLOSE, SAMPLE, DROPPED or TOTAL, after any step. */
rs_log_verdict rs_log_get_named(rs_log_decoder *decoder, unsigned kind, rs_log_fields *fields, rs_event *event);
