#include "trace/store/index.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "trace/store/references.h"

static bool header_is_sound(const rs_mapping *file, uint64_t identity)
{
    const rs_index_header *header = (const rs_index_header *)file->bytes;
    return file->size >= sizeof *header && memcmp(header->magic, RS_INDEX_MAGIC, sizeof header->magic) == 0 &&
           header->version == RS_INDEX_VERSION && (identity == RS_ANY_IDENTITY || header->identity == identity) &&
           header->file_size == file->size && header->check == rs_index_check(header, offsetof(rs_index_header, check));
}

/* Null unless it is whole and holds at least `count` items. */
static const void *section(const rs_index *index, rs_section which, uint64_t count, size_t item_size)
{
    const rs_section_record *record = &index->header->sections[which];
    if (record->offset > index->file.size || record->size > index->file.size - record->offset ||
        record->offset % sizeof(uint64_t) != 0 || record->size / item_size < count)
        return NULL;
    const unsigned char *bytes = index->file.bytes + record->offset;
    return rs_index_check(bytes, record->size) == record->check ? bytes : NULL;
}

static bool find_catalogue(rs_index *index)
{
    const rs_summary *summary = rs_index_summary(index);
    index->ranks = section(index, RS_SECTION_RANKS, summary->rank_count, sizeof *index->ranks);
    index->locations = section(index, RS_SECTION_LOCATIONS, summary->location_count, sizeof *index->locations);
    index->lanes = section(index, RS_SECTION_LANES, 0, sizeof *index->lanes);
    index->regions = section(index, RS_SECTION_REGIONS, summary->region_count, sizeof *index->regions);
    const rs_index_header *header = index->header;
    index->places = section(index, RS_SECTION_PLACES, 0, sizeof *index->places);
    index->place_count = (uint32_t)(header->sections[RS_SECTION_PLACES].size / sizeof *index->places);
    index->counters = section(index, RS_SECTION_COUNTERS, header->counter_count, sizeof *index->counters);
    index->series = section(index, RS_SECTION_SERIES, summary->series, sizeof *index->series);
    index->cells =
        section(index, RS_SECTION_CELLS, header->grid.dimensions ? summary->rank_count : 0, sizeof *index->cells);
    index->markers = section(index, RS_SECTION_MARKERS, 0, sizeof *index->markers);
    index->marker_count = header->sections[RS_SECTION_MARKERS].size / sizeof *index->markers;
    index->communicators = section(index, RS_SECTION_COMMUNICATORS, 0, sizeof *index->communicators);
    index->communicator_count =
        (uint32_t)(header->sections[RS_SECTION_COMMUNICATORS].size / sizeof *index->communicators);
    index->members = section(index, RS_SECTION_MEMBERS, 0, sizeof *index->members);
    index->texts = section(index, RS_SECTION_TEXTS, 1, 1);
    index->bands = section(index, RS_SECTION_BANDS, 0, sizeof *index->bands);
    index->tiles = section(index, RS_SECTION_TILES, 0, sizeof *index->tiles);
    index->digests = section(index, RS_SECTION_DIGESTS, 0, sizeof *index->digests);
    return index->ranks && index->locations && index->lanes && index->regions && index->texts && index->bands &&
           index->tiles && index->digests && index->counters && index->series && index->cells && index->markers &&
           index->communicators && index->members && index->places;
}

rs_index *rs_index_map(int descriptor, uint64_t identity)
{
    rs_index *index = RS_NEW(rs_index, 1);
    if (rs_mapping_create(&index->file, descriptor) && header_is_sound(&index->file, identity)) {
        index->header = (const rs_index_header *)index->file.bytes;
        if (find_catalogue(index))
            return index;
    }
    rs_index_destroy(&index);
    return NULL;
}

rs_index *rs_index_open(const char *path, uint64_t identity)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    rs_index *index = rs_index_map(descriptor, identity);
    close(descriptor);
    if (index && !rs_index_references_hold(index))
        rs_index_destroy(&index);
    return index;
}

void rs_index_destroy(rs_index **index)
{
    if (!*index)
        return;
    rs_mapping_release(&(*index)->file);
    free((*index)->path);
    free(*index);
    *index = NULL;
}

bool rs_index_sound(const rs_index *index, rs_error *error)
{
    if (!index->damaged)
        return true;
    rs_error_set(error, RS_ERROR_DAMAGED, "the trace's index is damaged. Check the disk that holds the cache");
    return false;
}

rs_region rs_index_region(const rs_index *index, uint32_t region)
{
    const rs_region_record *record = &index->regions[region];
    return (rs_region){
        .name = index->texts + record->name,
        .group = index->texts + record->group,
        .activity = (rs_activity)rs_weight_bucket(record->weight),
        .tone = (float)rs_weight_amount(record->weight) / (RS_TONES - 1),
        .visited = record->visited,
        .calls = record->calls,
        .place = (uint32_t)record->place,
    };
}

rs_code_place rs_index_place(const rs_index *index, uint32_t place)
{
    const rs_place_record *record = &index->places[place];
    return (rs_code_place){index->texts + record->file, record->first_line, record->last_line,
                           index->texts + record->function};
}

rs_location rs_index_location(const rs_index *index, uint32_t location)
{
    const rs_location_record *record = &index->locations[location];
    rs_location described = {
        .name = index->texts + record->name,
        .node = index->texts + record->node,
        .rank = record->rank,
        .depths = record->lane_count,
    };
    rs_time origin = index->header->origin;
    if (record->extent.from <= record->extent.to)
        described.extent = (rs_window){record->extent.from - origin, record->extent.to - origin};
    return described;
}

rs_communicator_facts rs_index_communicator(const rs_index *index, uint32_t communicator)
{
    if (communicator >= index->communicator_count)
        return (rs_communicator_facts){""};
    const rs_communicator_record *record = &index->communicators[communicator];
    return (rs_communicator_facts){index->texts + record->name, record->size, record->run_count,
                                   index->members + record->first_run};
}

uint32_t rs_index_find_communicator(const rs_index *index, uint64_t identity)
{
    for (uint32_t number = 0; number < index->communicator_count; number++)
        if (index->communicators[number].identity == identity)
            return number;
    return RS_NONE;
}
