#include "trace/log/meanings.h"

#include "base/text.h"

static rs_code_place place_of(const rs_log_name *name)
{
    return (rs_code_place){name->line ? name->file : NULL, name->line};
}

/* "halo.c:42", or "libfoo.so+0x1a3". Release with free(). */
static char *short_place(const rs_log_name *name)
{
    return name->line ? rs_text_new("%s:%u", basename(name->file), name->line)
                      : rs_text_new("%s", basename(name->file));
}

/* The length of a C++ function's name without its parameters. */
static int bare_length(const char *function)
{
    const char *end = strrchr(function, ')');
    for (int depth = 0; end && end > function; end--) {
        depth += (*end == ')') - (*end == '(');
        if (depth == 0)
            return (int)(end - function);
    }
    return (int)strlen(function);
}

/* A compiler may copy a call, and so give one line several addresses. */
static uint32_t define_site(rs_log_meanings *meanings, rs_definitions *definitions, rs_map *sites,
                            const rs_log_name *name)
{
    uint32_t *site = rs_map_insert(sites, rs_hash_text(rs_hash_text(name->line, name->file), name->text));
    if (*site != 0)
        return *site;
    *site = rs_definitions_site(definitions, (rs_code_place){name->file, name->line, .function = name->text});
    char *where = short_place(name);
    char *title = rs_text_new(*name->text ? "%.*s (%s)" : "%.*s%s", bare_length(name->text), name->text, where);
    rs_region_definition computation = {title, RS_COMPUTATION_GROUP, RS_ACTIVITY_COMPUTING, place_of(name)};
    /* A function that begins as MPI's do would make it an MPI region. */
    if (strncmp(title, "MPI_", strlen("MPI_")) == 0)
        computation.name = where;
    RS_ARRAY_PUSH(meanings->computations, rs_definitions_region(definitions, computation));
    free(title);
    free(where);
    return *site;
}

static uint32_t define_region(rs_definitions *definitions, const rs_log_name *name)
{
    static const char *const constructs[] = {[RS_LOG_PARALLEL_NAME] = "parallel",
                                             [RS_LOG_BARRIER_NAME] = "barrier",
                                             [RS_LOG_IMPLICIT_BARRIER_NAME] = "implicit barrier",
                                             [RS_LOG_TASKWAIT_NAME] = "taskwait",
                                             [RS_LOG_TASK_NAME] = "task"};
    const char *construct = name->kind < RS_COUNT(constructs) ? constructs[name->kind] : NULL;
    char *where = short_place(name);
    char *title =
        construct ? rs_text_new("!$omp %s @%s", construct, where) : rs_text_new("%s", *name->text ? name->text : where);
    const char *group = construct ? "OpenMP" : name->kind == RS_LOG_ROUTINE_NAME ? "routine" : "user";
    uint32_t region = rs_definitions_region(
        definitions, (rs_region_definition){*title ? title : "unnamed", group, RS_ACTIVITY_COMPUTING, place_of(name)});
    free(title);
    free(where);
    return region;
}

static uint32_t define_counter(rs_definitions *definitions, const rs_log_name *name)
{
    bool is_level = name->kind == RS_LOG_LEVEL_NAME;
    return rs_definitions_counter(
        definitions, (rs_counter_definition){name->text, "", is_level ? RS_COUNTER_LEVEL : RS_COUNTER_TOTAL,
                                             is_level ? RS_TIMING_UNTIL_NEXT : RS_TIMING_POINT});
}

void rs_log_meanings_define(rs_log_meanings *meanings, const rs_log_catalog *catalog, rs_definitions *definitions)
{
    *meanings = (rs_log_meanings){RS_NEW(uint32_t, catalog->regions.count), RS_MAP_OF(rs_log_meaning),
                                  .definitions = definitions};
    for (size_t index = 0; index < catalog->regions.count; index++)
        meanings->regions[index] = rs_definitions_region(definitions, catalog->regions.items[index]);
    for (size_t index = 0; index < catalog->counters.count; index++)
        RS_ARRAY_PUSH(meanings->counters, rs_definitions_counter(definitions, catalog->counters.items[index]));
    RS_ARRAY_PUSH(meanings->computations, RS_NONE);
    rs_map sites = RS_MAP_OF(uint32_t);
    for (size_t index = 0; index < catalog->names.count; index++) {
        const rs_log_name *name = &catalog->names.items[index];
        if (name->kind == RS_LOG_COMMUNICATOR_NAME) {
            rs_definitions_communicator(definitions, (rs_communicator_definition){name->key, name->text});
            continue;
        }
        rs_log_meaning meaning = {name->kind};
        if (name->kind == RS_LOG_SITE_NAME)
            meaning.number = define_site(meanings, definitions, &sites, name);
        else
            meaning.number = (rs_log_means_counter(meaning) ? define_counter : define_region)(definitions, name);
        *(rs_log_meaning *)rs_map_insert(&meanings->keys, name->key) = meaning;
    }
    rs_map_release(&sites);
}

void rs_log_meanings_release(rs_log_meanings *meanings)
{
    free(meanings->regions);
    rs_map_release(&meanings->keys);
    RS_ARRAY_RELEASE(meanings->computations);
    RS_ARRAY_RELEASE(meanings->counters);
}
