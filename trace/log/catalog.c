#include "trace/log/catalog.h"

#include "trace/log/fields.h"

/* No record has more than three texts. */
enum { FIELDS_ROOM = 3 * RS_NAME_LIMIT + RS_LOG_RECORD_ROOM };

typedef struct encoder {
    rs_log_chunk_sink *sink;
    unsigned char *fields;
    unsigned char *section;
    unsigned char *at;
    bool going;
} encoder;

static unsigned char *put_name(unsigned char *at, const char *name)
{
    return name ? rs_log_put_text(at, name, strnlen(name, RS_NAME_LIMIT)) : rs_log_put_number(at, 0);
}

static void hand_over(encoder *out)
{
    out->going = out->going && out->sink->take(out->sink, out->section, (size_t)(out->at - out->section));
    out->at = out->section;
}

/* Makes a record of what out->fields holds up to `end`. */
static void add_record(encoder *out, rs_log_record_kind kind, const unsigned char *end)
{
    if (out->at - out->section >= RS_LOG_CHUNK_BYTES)
        hand_over(out);
    *out->at++ = (unsigned char)kind;
    out->at = rs_log_put_text(out->at, (const char *)out->fields, (size_t)(end - out->fields));
}

static unsigned char *put_region(unsigned char *at, const rs_region_definition *region)
{
    at = put_name(at, region->name);
    at = put_name(at, region->group);
    at = rs_log_put_number(at, region->activity);
    if (region->place.first_line == 0)
        return at;
    at = put_name(at, region->place.file);
    at = rs_log_put_number(at, region->place.first_line);
    return rs_log_put_number(at, region->place.last_line);
}

static unsigned char *put_counter(unsigned char *at, const rs_counter_definition *counter)
{
    at = put_name(at, counter->name);
    at = put_name(at, counter->unit);
    at = rs_log_put_number(at, counter->kind);
    return rs_log_put_number(at, counter->timing);
}

static unsigned char *put_clock(unsigned char *at, const rs_log_domain *domain)
{
    at = rs_log_put_number(at, domain->clock.origin_ticks);
    at = rs_log_put_signed(at, domain->clock.origin);
    at = rs_log_put_number(at, domain->clock.rate);
    if (domain->uncorrected.rate == 0)
        return at;
    at = rs_log_put_signed(at, domain->uncorrected.origin);
    at = rs_log_put_number(at, domain->uncorrected.rate);
    return rs_log_put_number(at, (uint64_t)domain->uncertainty);
}

static unsigned char *put_key(unsigned char *at, const rs_log_name *name)
{
    at = rs_log_put_number(at, name->key);
    at = rs_log_put_number(at, name->kind);
    at = put_name(at, name->text);
    at = put_name(at, name->file);
    return rs_log_put_number(at, name->line);
}

static unsigned char *put_stream(unsigned char *at, const rs_log_stream *stream)
{
    at = put_name(at, stream->name);
    at = put_name(at, stream->node);
    at = rs_log_put_rank(at, stream->rank);
    at = rs_log_put_number(at, stream->clock);
    return rs_log_put_number(at, stream->flags);
}

static unsigned char *put_run(unsigned char *at, const rs_log_catalog *catalog)
{
    at = rs_log_put_number(at, catalog->rank_count);
    at = rs_log_put_number(at, catalog->facts.sharing_ranks);
    at = rs_log_put_number(at, catalog->facts.shared_cores);
    at = rs_log_put_number(at, catalog->facts.simulated);
    const uint64_t optional[] = {catalog->facts.event_cost_ps, catalog->facts.lacks, (uint64_t)catalog->facts.stopped};
    size_t count = RS_COUNT(optional);
    while (count > 0 && optional[count - 1] == 0)
        count--;
    for (size_t index = 0; index < count; index++)
        at = rs_log_put_number(at, optional[index]);
    return at;
}

bool rs_log_catalog_encode(const rs_log_catalog *catalog, rs_log_chunk_sink *sink)
{
    encoder out = {.sink = sink, .going = true, .fields = RS_NEW(unsigned char, FIELDS_ROOM)};
    out.section = RS_NEW(unsigned char, RS_LOG_CHUNK_BYTES + RS_LOG_RECORD_ROOM + FIELDS_ROOM);
    out.at = out.section;
    for (size_t index = 0; index < catalog->regions.count; index++)
        add_record(&out, RS_LOG_REGION, put_region(out.fields, &catalog->regions.items[index]));
    for (size_t index = 0; index < catalog->counters.count; index++)
        add_record(&out, RS_LOG_COUNTER, put_counter(out.fields, &catalog->counters.items[index]));
    for (size_t index = 0; index < catalog->names.count; index++)
        add_record(&out, RS_LOG_NAME, put_key(out.fields, &catalog->names.items[index]));
    for (size_t index = 0; index < catalog->clocks.count; index++)
        add_record(&out, RS_LOG_CLOCK, put_clock(out.fields, &catalog->clocks.items[index]));
    for (size_t index = 0; index < catalog->streams.count; index++)
        add_record(&out, RS_LOG_STREAM, put_stream(out.fields, &catalog->streams.items[index]));
    for (rs_problem problem = 0; problem < RS_PROBLEM_COUNT; problem++) {
        if (catalog->problems[problem] == 0)
            continue;
        unsigned char *at = put_name(out.fields, rs_problem_name(problem));
        add_record(&out, RS_LOG_PROBLEM, rs_log_put_number(at, catalog->problems[problem]));
    }
    add_record(&out, RS_LOG_RUN, put_run(out.fields, catalog));
    hand_over(&out);
    free(out.fields);
    free(out.section);
    return out.going;
}

static const char *get_name(rs_log_catalog *catalog, rs_log_fields *fields)
{
    rs_log_fields name = rs_log_get_bytes(fields);
    fields->damaged |= name.end - name.at > RS_NAME_LIMIT;
    return rs_arena_text(&catalog->texts, (const char *)name.at, (size_t)(name.end - name.at));
}

static void get_region(rs_log_catalog *catalog, rs_log_fields *fields)
{
    rs_region_definition region = {.name = get_name(catalog, fields)};
    region.group = get_name(catalog, fields);
    uint64_t activity = rs_log_get_number(fields);
    region.activity = activity <= RS_ACTIVITY_GAP ? (rs_activity)activity : RS_ACTIVITY_COMPUTING;
    region.place.file = get_name(catalog, fields);
    region.place.first_line = rs_log_get_at_most(fields, UINT32_MAX);
    region.place.last_line = rs_log_get_at_most(fields, UINT32_MAX);
    RS_ARRAY_PUSH(catalog->regions, region);
    fields->damaged |= catalog->regions.count > RS_REGION_LIMIT;
}

static void get_counter(rs_log_catalog *catalog, rs_log_fields *fields)
{
    rs_counter_definition counter = {.name = get_name(catalog, fields)};
    counter.unit = get_name(catalog, fields);
    counter.kind = (rs_counter_kind)rs_log_get_at_most(fields, RS_COUNTER_LEVEL);
    counter.timing = (rs_counter_timing)rs_log_get_at_most(fields, RS_TIMING_UNTIL_NEXT);
    RS_ARRAY_PUSH(catalog->counters, counter);
    fields->damaged |= catalog->counters.count > RS_REGION_LIMIT;
}

static void get_key(rs_log_catalog *catalog, rs_log_fields *fields)
{
    rs_log_name name = {.key = rs_log_get_number(fields)};
    name.kind = rs_log_get_at_most(fields, UINT32_MAX);
    name.text = get_name(catalog, fields);
    name.file = get_name(catalog, fields);
    name.line = rs_log_get_at_most(fields, UINT32_MAX);
    RS_ARRAY_PUSH(catalog->names, name);
    fields->damaged |= catalog->names.count > RS_REGION_LIMIT;
}

static bool is_a_time(rs_time time)
{
    return time >= -RS_TIME_LIMIT && time <= RS_TIME_LIMIT;
}

static void get_clock(rs_log_catalog *catalog, rs_log_fields *fields)
{
    rs_log_clock clock = {.origin_ticks = rs_log_get_number(fields)};
    clock.origin = rs_log_get_signed(fields);
    clock.rate = rs_log_get_number(fields);
    rs_log_domain domain = {clock, {clock.origin_ticks, rs_log_get_signed(fields)}};
    domain.uncorrected.rate = rs_log_get_number(fields);
    domain.uncertainty = (rs_time)(rs_log_get_number(fields) % RS_TIME_LIMIT);
    RS_ARRAY_PUSH(catalog->clocks, domain);
    fields->damaged |= !is_a_time(clock.origin) || !is_a_time(domain.uncorrected.origin);
    fields->damaged |= catalog->clocks.count > RS_LOCATION_LIMIT;
}

static void get_stream(rs_log_catalog *catalog, rs_log_fields *fields)
{
    rs_log_stream stream = {.name = get_name(catalog, fields)};
    stream.node = get_name(catalog, fields);
    stream.rank = rs_log_get_rank(fields);
    stream.clock = rs_log_get_at_most(fields, UINT32_MAX);
    stream.flags = (uint32_t)rs_log_get_number(fields);
    RS_ARRAY_PUSH(catalog->streams, stream);
    fields->damaged |= stream.clock >= catalog->clocks.count || catalog->streams.count > RS_LOCATION_LIMIT;
}

static void get_problem(rs_log_catalog *catalog, rs_log_fields *fields)
{
    rs_problem problem = rs_log_get_problem(fields);
    if (problem < RS_PROBLEM_COUNT)
        catalog->problems[problem] = rs_log_get_number(fields);
}

static void get_run(rs_log_catalog *catalog, rs_log_fields *fields)
{
    catalog->rank_count = rs_log_get_at_most(fields, RS_RANK_LIMIT);
    catalog->facts.sharing_ranks = rs_log_get_at_most(fields, UINT32_MAX);
    catalog->facts.shared_cores = rs_log_get_at_most(fields, UINT32_MAX);
    catalog->facts.simulated = rs_log_get_number(fields) != 0;
    catalog->facts.event_cost_ps = rs_log_get_at_most(fields, UINT32_MAX);
    catalog->facts.lacks = rs_log_get_at_most(fields, UINT32_MAX);
    uint64_t stopped = rs_log_get_number(fields);
    catalog->facts.stopped = (rs_time)RS_MIN(stopped, RS_TIME_LIMIT);
}

bool rs_log_catalog_decode(rs_log_catalog *catalog, const unsigned char *records, size_t size)
{
    rs_log_fields rest = {.at = records, .end = records + size};
    rs_log_fields fields;
    for (unsigned kind; rs_log_get_record(&rest, &kind, &fields); rest.damaged = fields.damaged) {
        if (kind == RS_LOG_REGION)
            get_region(catalog, &fields);
        else if (kind == RS_LOG_COUNTER)
            get_counter(catalog, &fields);
        else if (kind == RS_LOG_NAME)
            get_key(catalog, &fields);
        else if (kind == RS_LOG_CLOCK)
            get_clock(catalog, &fields);
        else if (kind == RS_LOG_STREAM)
            get_stream(catalog, &fields);
        else if (kind == RS_LOG_PROBLEM)
            get_problem(catalog, &fields);
        else if (kind == RS_LOG_RUN)
            get_run(catalog, &fields);
    }
    return !rest.damaged;
}

void rs_log_catalog_release(rs_log_catalog *catalog)
{
    RS_ARRAY_RELEASE(catalog->regions);
    RS_ARRAY_RELEASE(catalog->counters);
    RS_ARRAY_RELEASE(catalog->names);
    RS_ARRAY_RELEASE(catalog->clocks);
    RS_ARRAY_RELEASE(catalog->streams);
    rs_arena_release(&catalog->texts);
    *catalog = (rs_log_catalog){0};
}
