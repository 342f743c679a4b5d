#include "trace/log/named.h"

#include <math.h>
#include <stdio.h>

static uint32_t region_of(const rs_log_meaning *meaning)
{
    return meaning && meaning->kind != RS_LOG_SITE_NAME && !rs_log_means_counter(*meaning) ? meaning->number : RS_NONE;
}

/* A run that goes on may have met a name since its names were read. */
static rs_log_verdict unknown(const rs_log_decoder *decoder)
{
    return decoder->catalog->live ? RS_LOG_SKIP : RS_LOG_UNDEFINED;
}

static rs_log_verdict get_open(rs_log_decoder *decoder, rs_log_fields *fields, rs_event *event)
{
    event->kind = RS_EVENT_ENTER;
    event->region = region_of(rs_log_get_meaning(decoder, fields));
    event->site = rs_log_get_site(decoder, fields);
    fields->damaged |= decoder->open.count == RS_DEPTH_LIMIT;
    RS_ARRAY_PUSH(decoder->open, event->region);
    return event->region == RS_NONE ? unknown(decoder) : RS_LOG_DELIVER;
}

static rs_log_verdict get_close(rs_log_decoder *decoder, rs_event *event)
{
    if (decoder->open.count == 0)
        return RS_LOG_UNDEFINED;
    event->kind = RS_EVENT_LEAVE;
    event->region = decoder->open.items[--decoder->open.count];
    return event->region == RS_NONE ? RS_LOG_SKIP : RS_LOG_DELIVER;
}

/* A level is the bits of a double, with their bytes reversed so that round values are short. */
static rs_log_verdict get_sample(const rs_log_decoder *decoder, rs_log_fields *fields, rs_event *event)
{
    const rs_log_meaning *counter = rs_log_get_meaning(decoder, fields);
    if (!counter || !rs_log_means_counter(*counter))
        return unknown(decoder);
    uint64_t number = rs_log_get_number(fields);
    uint64_t bits = __builtin_bswap64(number);
    event->kind = RS_EVENT_COUNTER;
    event->counter = counter->number;
    event->peer = decoder->stream->rank;
    event->value = (double)number;
    if (counter->kind == RS_LOG_LEVEL_NAME)
        memcpy(&event->value, &bits, sizeof bits);
    return isfinite(event->value) ? RS_LOG_DELIVER : RS_LOG_UNDEFINED;
}

static rs_log_verdict get_dropped(rs_log_decoder *decoder, rs_log_fields *fields, rs_event *event)
{
    uint32_t region = region_of(rs_log_get_meaning(decoder, fields));
    if (region == RS_NONE)
        return unknown(decoder);
    snprintf(decoder->marker_name, sizeof decoder->marker_name, "only counted from here: %s",
             decoder->meanings->definitions->regions.items[region].name);
    event->kind = RS_EVENT_MARKER;
    event->name = decoder->marker_name;
    return RS_LOG_DELIVER;
}

static uint32_t region_of_key(const rs_log_decoder *decoder, uint64_t key)
{
    if (key == RS_LOG_NO_HOST || key == RS_LOG_GAP_HOST)
        return key == RS_LOG_GAP_HOST ? RS_REGION_GAP : RS_REGION_UNNAMED;
    if (key <= decoder->catalog->regions.count)
        return decoder->meanings->regions[key - 1];
    return region_of(rs_map_find(&decoder->meanings->keys, key));
}

static rs_time get_span(const rs_log_decoder *decoder, rs_log_fields *fields)
{
    return rs_log_clock_span(decoder->clock, (int64_t)(rs_log_get_number(fields) & INT64_MAX));
}

static rs_log_verdict get_total(rs_log_decoder *decoder, rs_log_fields *fields, rs_event *event)
{
    rs_counted_calls *counted = &decoder->counted;
    counted->region = region_of_key(decoder, rs_log_get_number(fields));
    counted->host = region_of_key(decoder, rs_log_get_number(fields));
    counted->calls = rs_log_get_number(fields);
    counted->inclusive = get_span(decoder, fields);
    counted->exclusive = get_span(decoder, fields);
    counted->shortest = get_span(decoder, fields);
    counted->longest = get_span(decoder, fields);
    counted->span.from = rs_log_clock_time(decoder->clock, rs_log_get_number(fields));
    counted->span.to = rs_log_clock_time(decoder->clock, rs_log_get_number(fields));
    if (counted->region == RS_NONE || counted->region < RS_FIRST_NAMED_REGION || counted->host == RS_NONE ||
        counted->span.to < counted->span.from)
        return unknown(decoder);
    event->kind = RS_EVENT_COUNTED;
    event->counted = counted;
    return RS_LOG_DELIVER;
}

rs_log_verdict rs_log_get_named(rs_log_decoder *decoder, unsigned kind, rs_log_fields *fields, rs_event *event)
{
    switch (kind) {
    case RS_LOG_OPEN:
        return get_open(decoder, fields, event);
    case RS_LOG_CLOSE:
        return get_close(decoder, event);
    case RS_LOG_SAMPLE:
        return get_sample(decoder, fields, event);
    case RS_LOG_DROPPED:
        return get_dropped(decoder, fields, event);
    case RS_LOG_TOTAL:
        return get_total(decoder, fields, event);
    default:
        RS_ARRAY_RESERVE(decoder->bound, decoder->bound.count + 1);
        decoder->bound.items[decoder->bound.count++] = rs_map_find(&decoder->meanings->keys, rs_log_get_number(fields));
        fields->damaged |= decoder->bound.count > RS_REGION_LIMIT;
        return RS_LOG_SKIP;
    }
}
