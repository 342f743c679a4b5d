#include "trace/definitions.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "trace/mpi/functions.h"

static const rs_region_definition unnamed_regions[RS_FIRST_NAMED_REGION] = {
    [RS_REGION_UNNAMED] = {"computation", "user", RS_ACTIVITY_COMPUTING},
    [RS_REGION_TRACER] = {"tracer", "tracer", RS_ACTIVITY_TRACER},
    [RS_REGION_GAP] = {"not recorded", "tracer", RS_ACTIVITY_GAP},
};

static void add_unnamed_regions(rs_definitions *definitions)
{
    if (definitions->regions.count > 0)
        return;
    definitions->region_by_name = RS_MAP_OF(uint32_t);
    for (size_t index = 0; index < RS_COUNT(unnamed_regions); index++)
        RS_ARRAY_PUSH(definitions->regions, unnamed_regions[index]);
}

static const char *keep(rs_definitions *definitions, const char *text)
{
    return text ? rs_arena_text(&definitions->texts, text, strlen(text)) : "";
}

static char *trimmed(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    return memcpy(RS_NEW(char, length + 1), text, length);
}

uint32_t rs_definitions_region(rs_definitions *definitions, rs_region_definition region)
{
    add_unnamed_regions(definitions);
    char *name = trimmed(region.name);
    /* Names whose hashes collide take the following keys. */
    uint64_t key = rs_hash_text(0, name);
    uint32_t *number = rs_map_insert(&definitions->region_by_name, key);
    while (*number != 0 && strcmp(definitions->regions.items[*number].name, name) != 0)
        number = rs_map_insert(&definitions->region_by_name, ++key);
    if (*number == 0) {
        if (rs_mpi_has_prefix(name))
            region = (rs_region_definition){.group = "MPI", .activity = RS_ACTIVITY_MPI, .place = region.place};
        region.name = keep(definitions, name);
        region.group = keep(definitions, region.group);
        region.place.file = keep(definitions, region.place.file);
        *number = (uint32_t)definitions->regions.count;
        RS_ARRAY_PUSH(definitions->regions, region);
    }
    free(name);
    return *number;
}

uint32_t rs_definitions_site(rs_definitions *definitions, rs_code_place site)
{
    site.file = keep(definitions, site.file);
    site.function = keep(definitions, site.function);
    RS_ARRAY_PUSH(definitions->sites, site);
    return (uint32_t)definitions->sites.count;
}

uint32_t rs_definitions_counter(rs_definitions *definitions, rs_counter_definition counter)
{
    uint64_t key = rs_hash_text(rs_hash_text(rs_hash_mix(counter.kind, counter.timing), counter.name), counter.unit);
    definitions->counter_by_meaning.value_size = sizeof(uint32_t);
    uint32_t *from_one = rs_map_insert(&definitions->counter_by_meaning, key);
    if (*from_one == 0) {
        counter.name = keep(definitions, counter.name);
        counter.unit = keep(definitions, counter.unit);
        RS_ARRAY_PUSH(definitions->counters, counter);
        *from_one = (uint32_t)definitions->counters.count;
    }
    return *from_one - 1;
}

void rs_definitions_location(rs_definitions *definitions, rs_location_definition location)
{
    location.name = keep(definitions, location.name);
    location.node = keep(definitions, location.node);
    RS_ARRAY_PUSH(definitions->locations, location);
}

void rs_definitions_marker(rs_definitions *definitions, rs_marker_definition marker)
{
    if (definitions->markers.count == RS_MARKER_LIMIT) {
        definitions->problems[RS_PROBLEM_LOST_MARKERS]++;
        return;
    }
    marker.name = rs_arena_text(&definitions->texts, marker.name, strnlen(marker.name, RS_MARKER_NAME_LIMIT));
    RS_ARRAY_PUSH(definitions->markers, marker);
}

void rs_definitions_communicator(rs_definitions *definitions, rs_communicator_definition communicator)
{
    communicator.name = keep(definitions, communicator.name);
    RS_ARRAY_PUSH(definitions->communicators, communicator);
}

void rs_definitions_members(rs_definitions *definitions, uint64_t communicator, rs_rank_run ranks)
{
    rs_enrolment *last =
        definitions->enrolments.count ? &definitions->enrolments.items[definitions->enrolments.count - 1] : NULL;
    if (last && last->communicator == communicator && last->ranks.first + last->ranks.count == ranks.first)
        last->ranks.count += ranks.count;
    else
        RS_ARRAY_PUSH(definitions->enrolments, (rs_enrolment){communicator, .ranks = ranks});
}

static bool within(const char *path, const char *what, uint64_t count, uint64_t limit, rs_error *error)
{
    return count <= limit || rs_fail(error, "%s has %s %s, and Rankscape reads at most %s", path,
                                     rs_label_count(count).text, what, rs_label_count(limit).text);
}

static bool check_limits(const rs_definitions *definitions, const char *path, rs_error *error)
{
    size_t longest = 0;
    for (size_t index = 0; index < definitions->regions.count; index++) {
        size_t length = strlen(definitions->regions.items[index].name);
        longest = RS_MAX(longest, length);
    }
    return within(path, "ranks", definitions->rank_count, RS_RANK_LIMIT, error) &&
           within(path, "locations", definitions->locations.count, RS_LOCATION_LIMIT, error) &&
           within(path, "regions", definitions->regions.count, RS_REGION_LIMIT, error) &&
           within(path, "bytes in a region's name", longest, RS_NAME_LIMIT, error);
}

static int compare_locations(const void *left, const void *right)
{
    const rs_location_definition *one = left;
    const rs_location_definition *other = right;
    if (one->rank != other->rank)
        return one->rank < other->rank ? -1 : 1;
    if (one->main != other->main)
        return one->main ? -1 : 1;
    return RS_COMPARE(one->handle, other->handle);
}

void rs_definitions_missing_file(rs_definitions *definitions, const char *name)
{
    if (definitions->missing.count++ == 0)
        snprintf(definitions->missing.first, sizeof definitions->missing.first, "%s", name);
}

void rs_definitions_rank_threads(rs_definitions *definitions)
{
    RS_ARRAY_SORT(definitions->locations, compare_locations);
    uint32_t *first_threads = RS_NEW(uint32_t, definitions->rank_count);
    uint32_t processes = definitions->rank_count;
    uint32_t previous = RS_NONE;
    definitions->rank_count = 0;
    for (size_t index = 0; index < definitions->locations.count; index++) {
        rs_location_definition *location = &definitions->locations.items[index];
        uint32_t process = location->rank;
        location->rank = process < processes ? definitions->rank_count++ : RS_NONE;
        location->idles = true;
        if (process < processes && process != previous)
            first_threads[process] = location->rank;
        if (process < processes && processes > 1)
            location->node = rs_arena_format(&definitions->texts, "process %u", process);
        previous = process;
    }
    for (size_t index = 0; index < definitions->markers.count; index++) {
        uint32_t *rank = &definitions->markers.items[index].rank;
        *rank = *rank < processes ? first_threads[*rank] : RS_NONE;
    }
    free(first_threads);
    definitions->enrolments.count = definitions->seats.count = 0;
    definitions->facts.lacks = 0;
    definitions->facts.by_thread = 1;
}

bool rs_definitions_finish(rs_definitions *definitions, const char *path, rs_error *error)
{
    add_unnamed_regions(definitions);
    if (!check_limits(definitions, path, error))
        return false;
    if (definitions->rank_count == 0 || definitions->locations.count == 0)
        return rs_fail(error, "%s holds no process. Trace the program again", path);

    bool *present = RS_NEW(bool, definitions->rank_count);
    for (size_t index = 0; index < definitions->locations.count; index++) {
        rs_location_definition *location = &definitions->locations.items[index];
        if (location->rank < definitions->rank_count)
            present[location->rank] = true;
        else
            location->rank = RS_NONE;
    }
    for (uint32_t rank = 0; rank < definitions->rank_count; rank++)
        if (!present[rank])
            rs_definitions_location(definitions,
                                    (rs_location_definition){.name = "missing", .rank = rank, .handle = RS_NO_HANDLE});
    free(present);
    qsort(definitions->locations.items, definitions->locations.count, sizeof(rs_location_definition),
          compare_locations);
    return true;
}

void rs_definitions_release(rs_definitions *definitions)
{
    RS_ARRAY_RELEASE(definitions->regions);
    RS_ARRAY_RELEASE(definitions->sites);
    RS_ARRAY_RELEASE(definitions->locations);
    RS_ARRAY_RELEASE(definitions->counters);
    RS_ARRAY_RELEASE(definitions->seats);
    RS_ARRAY_RELEASE(definitions->markers);
    RS_ARRAY_RELEASE(definitions->communicators);
    RS_ARRAY_RELEASE(definitions->enrolments);
    rs_map_release(&definitions->region_by_name);
    rs_map_release(&definitions->counter_by_meaning);
    rs_arena_release(&definitions->texts);
    *definitions = (rs_definitions){0};
}
