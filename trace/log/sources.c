#include "trace/log/sources.h"

#include <inttypes.h>

#include "trace/log/binary.h"
#include "trace/log/fields.h"

static const char *keep(rs_arena *texts, rs_log_fields bytes)
{
    return rs_arena_text(texts, (const char *)bytes.at, (size_t)(bytes.end - bytes.at));
}

void rs_log_sources_read(rs_log_sources *sources, const unsigned char *records, size_t size)
{
    rs_log_fields rest = {.at = records, .end = records + size};
    rs_log_fields fields;
    sources->known.value_size = sizeof(bool);
    for (unsigned kind; rs_log_get_record(&rest, &kind, &fields) && sources->items.count < RS_REGION_LIMIT;) {
        rs_log_source source = {.key = rs_log_get_number(&fields)};
        source.kind = rs_log_get_at_most(&fields, UINT32_MAX);
        rs_log_fields text = rs_log_get_bytes(&fields);
        source.offset = rs_log_get_number(&fields);
        rs_log_fields build = rs_log_get_bytes(&fields);
        if (kind != RS_LOG_SOURCE || fields.damaged || text.end - text.at > RS_NAME_LIMIT / 2 ||
            rs_map_find(&sources->known, source.key))
            continue;
        rs_map_insert(&sources->known, source.key);
        source.text = keep(&sources->texts, text);
        source.build = (const unsigned char *)keep(&sources->texts, build);
        source.build_size = (size_t)(build.end - build.at);
        RS_ARRAY_PUSH(sources->items, source);
    }
}

static int compare_sources(const void *left, const void *right)
{
    const rs_log_source *one = left;
    const rs_log_source *other = right;
    int order = strcmp(one->text, other->text);
    if (order != 0)
        return order;
    return one->offset != other->offset ? RS_COMPARE(one->offset, other->offset) : RS_COMPARE(one->key, other->key);
}

/* All but a routine's address is one to return to, which may belong to the line after the call. */
static void look_up(rs_binary *binary, const rs_log_source *source, rs_arena *texts, rs_log_name *name)
{
    bool is_call = source->kind != RS_LOG_ROUTINE_NAME;
    rs_code_place place = {0};
    if (rs_binary_has_build(binary, source->build, source->build_size))
        place = rs_binary_find(binary, source->offset - is_call, is_call, texts);
    name->text = place.function ? place.function : "";
    name->line = place.first_line;
    name->file = place.first_line ? place.file : rs_arena_format(texts, "%s+0x%" PRIx64, source->text, source->offset);
}

void rs_log_sources_conclude(rs_log_sources *sources, rs_log_catalog *catalog)
{
    RS_ARRAY_SORT(sources->items, compare_sources);
    rs_binary *binary = NULL;
    const char *path = "";
    for (size_t index = 0; index < sources->items.count; index++) {
        const rs_log_source *source = &sources->items.items[index];
        rs_log_name name = {source->key, source->kind, .file = ""};
        if (source->kind >= RS_LOG_REGION_NAME) {
            name.text = rs_arena_format(&catalog->texts, "%s", source->text);
        } else {
            if (strcmp(path, source->text) != 0) {
                rs_binary_destroy(&binary);
                binary = rs_binary_open(path = source->text);
            }
            look_up(binary, source, &catalog->texts, &name);
        }
        RS_ARRAY_PUSH(catalog->names, name);
    }
    rs_binary_destroy(&binary);
    RS_ARRAY_RELEASE(sources->items);
    rs_map_release(&sources->known);
    rs_arena_release(&sources->texts);
}
