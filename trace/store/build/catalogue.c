/* Writes the catalogue, the summary and the header. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "trace/mpi/functions.h"
#include "trace/store/build/sampling.h"
#include "trace/store/tiles.h"

typedef struct texts {
    RS_ARRAY(char) bytes;
    rs_map offsets; /* by hash, since thousands of locations share a name */
} texts;

static uint64_t add_text(texts *all, const char *text)
{
    uint64_t *known = rs_map_insert(&all->offsets, rs_hash_text(0, text));
    if (*known < all->bytes.count && strcmp(all->bytes.items + *known, text) == 0)
        return *known;
    size_t size = strlen(text) + 1;
    RS_ARRAY_RESERVE(all->bytes, all->bytes.count + size);
    memcpy(all->bytes.items + all->bytes.count, text, size);
    *known = all->bytes.count;
    all->bytes.count += size;
    return *known;
}

static void write_at(rs_index_file *file, const void *bytes, size_t size, uint64_t offset)
{
    if (!file->failure && !rs_file_write_at(file->descriptor, bytes, size, offset))
        file->failure = errno;
}

/* Zeros follow it, which align what comes next and are the slack that a page before it may need. */
static rs_section_record write_section(rs_index_file *file, const void *bytes, size_t size)
{
    size_t padding = RS_PAGE_SLACK - size % RS_PAGE_SLACK;
    rs_section_record record = {atomic_fetch_add(&file->size, size + padding), size, rs_index_check(bytes, size)};
    write_at(file, bytes, size, record.offset);
    write_at(file, (const unsigned char[RS_PAGE_SLACK]){0}, padding, record.offset + size);
    return record;
}

static void write_locations(rs_builder *builder, texts *names, rs_section_record *sections)
{
    uint32_t rank_count = builder->definitions.rank_count;
    rs_rank *ranks = RS_NEW(rs_rank, rank_count);
    RS_ARRAY(rs_track_record) lanes = {0};
    for (uint32_t location = 0; location < builder->location_count; location++) {
        const rs_location_definition *definition = &builder->definitions.locations.items[location];
        rs_location_record *record = &builder->locations[location];
        record->name = add_text(names, definition->name);
        record->node = add_text(names, definition->node);
        record->rank = definition->rank;
        record->first_lane = lanes.count;
        for (uint32_t depth = 0; depth < record->lane_count; depth++)
            RS_ARRAY_PUSH(lanes, builder->lanes[location][depth]);
        if (ranks[record->rank].location_count++ == 0)
            ranks[record->rank].first_location = location;
    }
    rs_index_file *file = &builder->file;
    sections[RS_SECTION_RANKS] = write_section(file, ranks, rank_count * sizeof *ranks);
    sections[RS_SECTION_LOCATIONS] =
        write_section(file, builder->locations, builder->location_count * sizeof(rs_location_record));
    sections[RS_SECTION_LANES] = write_section(file, lanes.items, lanes.count * sizeof(rs_track_record));
    RS_ARRAY_RELEASE(lanes);
    free(ranks);
}

static rs_place_record record_of_place(texts *names, rs_code_place place)
{
    uint64_t file = add_text(names, place.file);
    return (rs_place_record){file, add_text(names, place.function ? place.function : ""), place.first_line,
                             place.last_line};
}

/* The call sites are the first places. */
static void write_regions(rs_builder *builder, texts *names, rs_section_record *sections)
{
    RS_ARRAY(rs_place_record) places = {0};
    for (size_t site = 0; site < builder->definitions.sites.count; site++)
        RS_ARRAY_PUSH(places, record_of_place(names, builder->definitions.sites.items[site]));
    size_t count = builder->definitions.regions.count;
    rs_region_record *records = RS_NEW(rs_region_record, count);
    for (size_t region = 0; region < count; region++) {
        records[region].name = add_text(names, builder->definitions.regions.items[region].name);
        records[region].group = add_text(names, builder->definitions.regions.items[region].group);
        records[region].weight = (uint32_t)builder->regions[region].weight;
        records[region].visited = builder->regions[region].visited;
        for (unsigned worker = 0; worker < builder->worker_count; worker++)
            records[region].calls += builder->workers[worker].calls[region];
        rs_code_place place = builder->definitions.regions.items[region].place;
        bool placed = records[region].visited && place.file && *place.file;
        records[region].place = placed ? places.count : RS_NONE;
        if (placed)
            RS_ARRAY_PUSH(places, record_of_place(names, place));
    }
    sections[RS_SECTION_REGIONS] = write_section(&builder->file, records, count * sizeof *records);
    sections[RS_SECTION_PLACES] = write_section(&builder->file, places.items, places.count * sizeof *places.items);
    RS_ARRAY_RELEASE(places);
    free(records);
}

static void write_communicators(rs_builder *builder, texts *names, rs_section_record *sections)
{
    size_t count = builder->communicators.count;
    rs_communicator_record *records = RS_NEW(rs_communicator_record, count);
    for (size_t number = 0; number < count; number++) {
        const rs_listed_communicator *listed = &builder->communicators.items[number];
        char *numbered = rs_text_new("comm%zu", number);
        records[number] = listed->record;
        records[number].identity = listed->identity;
        records[number].name = add_text(names, listed->name && *listed->name ? listed->name : numbered);
        free(numbered);
    }
    sections[RS_SECTION_COMMUNICATORS] = write_section(&builder->file, records, count * sizeof *records);
    sections[RS_SECTION_MEMBERS] =
        write_section(&builder->file, builder->members.items, builder->members.count * sizeof(rs_rank_run));
    free(records);
}

static void write_counters(rs_builder *builder, texts *names, rs_index_header *header)
{
    size_t count = builder->definitions.counters.count;
    rs_series_record *series = rs_sampling_conclude(builder, &header->summary.series);
    rs_counter_record *records = RS_NEW(rs_counter_record, count);
    for (size_t number = 0; number < count; number++) {
        const rs_counter_definition *counter = &builder->definitions.counters.items[number];
        records[number] = (rs_counter_record){add_text(names, counter->name), 0, counter->kind, counter->timing};
        records[number].unit = add_text(names, counter->unit);
    }
    header->counter_count = (uint32_t)count;
    header->sections[RS_SECTION_COUNTERS] = write_section(&builder->file, records, count * sizeof *records);
    header->sections[RS_SECTION_SERIES] =
        write_section(&builder->file, series, header->summary.series * sizeof *series);
    free(records);
    free(series);
}

/* The largest grid first, and of like grids that of the lowest rank. */
static int compare_seats(const void *left, const void *right)
{
    const rs_grid_seat *one = left;
    const rs_grid_seat *other = right;
    int by_size = RS_COMPARE(rs_grid_cell_count(&other->shape), rs_grid_cell_count(&one->shape));
    if (by_size != 0)
        return by_size;
    if (one->rank != other->rank)
        return RS_COMPARE(one->rank, other->rank);
    return one->communicator != other->communicator ? RS_COMPARE(one->communicator, other->communicator)
                                                    : RS_COMPARE(one->cell, other->cell);
}

static void write_grid(rs_builder *builder, rs_index_header *header)
{
    rs_definitions *definitions = &builder->definitions;
    for (unsigned worker = 0; worker < builder->worker_count; worker++)
        for (size_t seat = 0; seat < builder->workers[worker].seats.count; seat++)
            RS_ARRAY_PUSH(definitions->seats, builder->workers[worker].seats.items[seat]);
    RS_ARRAY_SORT(definitions->seats, compare_seats);
    const rs_grid_seat *seats = definitions->seats.items;
    uint32_t count = definitions->seats.count > 0 ? definitions->rank_count : 0;
    uint32_t *cells = RS_NEW(uint32_t, count);
    for (uint32_t rank = 0; rank < count; rank++)
        cells[rank] = RS_NONE;
    if (count > 0)
        header->grid = seats[0].shape;
    for (size_t seat = 0; seat < definitions->seats.count; seat++)
        if (seats[seat].communicator == seats[0].communicator && seats[seat].rank < count &&
            seats[seat].cell < rs_grid_cell_count(&header->grid))
            cells[seats[seat].rank] = seats[seat].cell;
    header->sections[RS_SECTION_CELLS] = write_section(&builder->file, cells, count * sizeof *cells);
    free(cells);
}

static int compare_markers(const void *left, const void *right)
{
    const rs_found_marker *one = left;
    const rs_found_marker *other = right;
    if (one->time != other->time)
        return RS_COMPARE(one->time, other->time);
    return one->location != other->location ? RS_COMPARE(one->location, other->location)
                                            : strcmp(one->name, other->name);
}

/* Locations are ordered by rank, with the main thread first. */
static uint32_t main_location(const rs_builder *builder, uint32_t rank)
{
    uint32_t low = 0;
    for (uint32_t high = builder->location_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (builder->locations[middle].rank < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low < builder->location_count ? low : RS_NONE;
}

static void write_markers(rs_builder *builder, texts *names, rs_index_header *header)
{
    RS_ARRAY(rs_found_marker) all = {0};
    for (const rs_worker *worker = builder->workers; worker < builder->workers + builder->worker_count; worker++)
        for (size_t number = 0; number < worker->markers.count; number++)
            RS_ARRAY_PUSH(all, worker->markers.items[number]);
    for (size_t number = 0; number < builder->definitions.markers.count; number++) {
        const rs_marker_definition *marker = &builder->definitions.markers.items[number];
        RS_ARRAY_PUSH(all, (rs_found_marker){marker->time, main_location(builder, marker->rank), marker->name});
    }
    RS_ARRAY_SORT(all, compare_markers);
    rs_marker_record *records = RS_NEW(rs_marker_record, all.count);
    for (size_t number = 0; number < all.count; number++) {
        const rs_found_marker *marker = &all.items[number];
        rs_time time = RS_CLAMP(marker->time, header->origin, header->origin + header->summary.duration);
        records[number] = (rs_marker_record){time - header->origin, add_text(names, marker->name), marker->location};
    }
    header->sections[RS_SECTION_MARKERS] = write_section(&builder->file, records, all.count * sizeof *records);
    RS_ARRAY_RELEASE(all);
    free(records);
}

/* Of what a format cannot tell, only that counts which this run's calls would have had. */
static uint32_t judge_lacks(const rs_builder *builder)
{
    const rs_definitions *definitions = &builder->definitions;
    uint32_t relevant = ~(uint32_t)(RS_LACKS_POSTINGS | RS_LACKS_ROOTS);
    uint32_t lacks = definitions->facts.lacks;
    for (size_t number = 0; number < definitions->regions.count; number++) {
        const rs_region_definition *region = &definitions->regions.items[number];
        if (region->activity != RS_ACTIVITY_MPI || !builder->regions[number].visited)
            continue;
        const rs_mpi_function *function = rs_mpi_function_find(region->name);
        if (!function || function->collective == RS_COLLECTIVE_ONE_TO_ALL ||
            function->collective == RS_COLLECTIVE_ALL_TO_ONE)
            relevant |= RS_LACKS_ROOTS;
        relevant |= rs_mpi_completes_requests(region->name) ? RS_LACKS_POSTINGS : 0U;
        /* In a recording such calls failed, or had no partner. */
        if (function && rs_mpi_sends(function) && !builder->regions[number].has_sent &&
            strcmp(builder->format->name, "rks") != 0 && definitions->rank_count > 1 && !definitions->facts.by_thread)
            lacks |= RS_LACKS_MESSAGES;
    }
    return lacks & relevant;
}

void rs_tally_add(rs_tally *all, const rs_tally *part)
{
    all->extent = rs_window_hull(all->extent, part->extent);
    all->covered =
        (rs_window){RS_MAX(all->covered.from, part->covered.from), RS_MIN(all->covered.to, part->covered.to)};
    all->init = RS_MAX(all->init, part->init);
    all->finalize = RS_MAX(all->finalize, part->finalize);
    all->inits += part->inits;
    all->finalizes += part->finalizes;
    all->events += part->events;
    all->visits += part->visits;
    all->messages += part->messages;
    all->message_bytes += part->message_bytes;
    all->collectives += part->collectives;
    all->counted_calls += part->counted_calls;
    all->skipped_collectives += part->skipped_collectives;
    for (size_t problem = 0; problem < RS_PROBLEM_COUNT; problem++)
        all->problems[problem] += part->problems[problem];
}

static void summarise(const rs_builder *builder, rs_index_header *header)
{
    const rs_definitions *definitions = &builder->definitions;
    rs_summary *summary = &header->summary;
    *summary = (rs_summary){
        .rank_count = definitions->rank_count,
        .location_count = builder->location_count,
        .region_count = (uint32_t)definitions->regions.count,
        .site_count = (uint32_t)definitions->sites.count,
        .facts = definitions->facts,
        .repair = builder->repair,
    };
    snprintf(summary->format, sizeof summary->format, "%s", builder->format->name);
    summary->facts.lacks = judge_lacks(builder);
    memcpy(summary->problems, definitions->problems, sizeof summary->problems);
    summary->missing = definitions->missing;

    rs_tally all = RS_EMPTY_TALLY;
    for (unsigned worker = 0; worker < builder->worker_count; worker++)
        rs_tally_add(&all, &builder->workers[worker].tally);
    summary->events = all.events;
    summary->visits = all.visits;
    summary->messages = all.messages;
    summary->message_bytes = all.message_bytes;
    summary->collectives = all.collectives;
    summary->counted_calls = all.counted_calls;
    for (size_t problem = 0; problem < RS_PROBLEM_COUNT; problem++)
        summary->problems[problem] += all.problems[problem];
    /* A member that entered a collective while its recording was off is not missing from it. */
    uint64_t *incomplete = &summary->problems[RS_PROBLEM_INCOMPLETE_COLLECTIVES];
    *incomplete -= RS_MIN(*incomplete, all.skipped_collectives);
    header->origin = all.extent.from;
    summary->duration = all.extent.to - all.extent.from;
    summary->facts.time_of_day += summary->facts.time_of_day ? header->origin : 0;
    summary->facts.stopped = summary->facts.stopped ? RS_MAX(summary->facts.stopped - header->origin, 0) : 0;
    summary->covered = (rs_window){RS_MAX(all.covered.from, all.extent.from) - header->origin,
                                   RS_MIN(all.covered.to, all.extent.to) - header->origin};
    if (summary->covered.from >= summary->covered.to || summary->facts.totals_only)
        summary->covered = (rs_window){0, summary->duration};
    summary->init = all.inits > 0 ? all.init - header->origin : -1;
    summary->finalize = all.finalizes > 0 && all.finalizes >= all.inits ? all.finalize - header->origin : -1;
}

static void write_header(rs_builder *builder)
{
    rs_index_header *header = &builder->header;
    header->file_size = builder->file.size;
    header->check = rs_index_check(header, offsetof(rs_index_header, check));
    write_at(&builder->file, header, sizeof *header, 0);
}

void rs_builder_catalogue_locations(rs_builder *builder, uint64_t identity, const char *path)
{
    rs_index_header *header = &builder->header;
    *header = (rs_index_header){.version = RS_INDEX_VERSION, .identity = identity};
    memcpy(header->magic, RS_INDEX_MAGIC, sizeof header->magic);
    summarise(builder, header);

    texts names = {.offsets = RS_MAP_OF(uint64_t)};
    header->path = add_text(&names, path);
    write_locations(builder, &names, header->sections);
    write_regions(builder, &names, header->sections);
    write_counters(builder, &names, header);
    write_communicators(builder, &names, header->sections);
    write_grid(builder, header);
    write_markers(builder, &names, header);
    header->sections[RS_SECTION_TEXTS] = write_section(&builder->file, names.bytes.items, names.bytes.count);
    rs_section_record empty = write_section(&builder->file, NULL, 0);
    for (size_t later = RS_SECTION_BANDS; later < RS_SECTIONS; later++)
        header->sections[later] = empty;
    RS_ARRAY_RELEASE(names.bytes);
    rs_map_release(&names.offsets);
    write_header(builder);
}

void rs_builder_catalogue_overview(rs_builder *builder)
{
    uint64_t count = rs_band_count(builder->definitions.rank_count);
    rs_band_record *bands = RS_NEW(rs_band_record, count);
    RS_ARRAY(rs_track_record) tracks = {0};
    for (uint64_t band = 0; band < count; band++) {
        const rs_band_tiles *tiles = &builder->bands[band];
        bands[band] = (rs_band_record){tracks.count, tiles->lowest_level, (uint32_t)tiles->levels.count};
        for (size_t level = 0; level < tiles->levels.count; level++)
            RS_ARRAY_PUSH(tracks, tiles->levels.items[level]);
    }
    builder->header.sections[RS_SECTION_BANDS] = write_section(&builder->file, bands, count * sizeof *bands);
    builder->header.sections[RS_SECTION_TILES] =
        write_section(&builder->file, tracks.items, tracks.count * sizeof(rs_track_record));
    builder->header.sections[RS_SECTION_DIGESTS] =
        write_section(&builder->file, builder->digests, builder->digest_count * sizeof(rs_track_record));
    RS_ARRAY_RELEASE(tracks);
    free(bands);
    write_header(builder);
}
