#include "trace/store/build/pooling.h"

#include <string.h>

#include "trace/store/tiles.h"

typedef struct outline {
    uint64_t fingerprint;
    uint64_t region_count;
    uint32_t rank_count;
    rs_run_facts facts;
} outline;

/* Of all that rows refer to by number, and that the work is divided by. */
static uint64_t fingerprint(const rs_builder *builder)
{
    const rs_definitions *definitions = &builder->definitions;
    uint64_t hash = rs_hash_mix(definitions->rank_count, (uint64_t)builder->read.time_unit);
    hash = rs_hash_mix(rs_hash_mix(hash, definitions->counters.count), definitions->sites.count);
    for (size_t number = 0; number < definitions->locations.count; number++) {
        const rs_location_definition *location = &definitions->locations.items[number];
        hash = rs_hash_mix(rs_hash_mix(hash, location->rank), location->size);
    }
    for (size_t number = 0; number < definitions->regions.count; number++)
        hash = rs_hash_text(hash, definitions->regions.items[number].name);
    return hash;
}

bool rs_pool_definitions(rs_builder *builder, rs_error *error)
{
    rs_crew *crew = builder->crew;
    rs_definitions *definitions = &builder->definitions;
    if (!crew)
        return true;
    uint64_t own = fingerprint(builder);
    outline shape = {own, definitions->regions.count, definitions->rank_count, definitions->facts};
    rs_crew_broadcast(crew, &shape, sizeof shape);
    if (!builder->leader_reads)
        return shape.fingerprint == own ||
               rs_fail(error,
                       "%s is not the trace that process 0 sees. Put it where all nodes share it, and wait until it "
                       "is no longer written to",
                       builder->path);
    RS_CREW_SPREAD(crew, definitions->locations);
    if (rs_crew_leads(crew))
        return true;
    definitions->rank_count = shape.rank_count;
    definitions->facts = shape.facts;
    for (size_t number = 0; number < definitions->locations.count; number++)
        definitions->locations.items[number].name = definitions->locations.items[number].node = "";
    while (definitions->regions.count < shape.region_count)
        RS_ARRAY_PUSH(definitions->regions, (rs_region_definition){"", ""});
    return true;
}

rs_tally rs_pool_tallies(rs_builder *builder)
{
    RS_ARRAY(rs_tally) tallies = {0};
    for (unsigned worker = 0; worker < builder->worker_count; worker++) {
        RS_ARRAY_PUSH(tallies, builder->workers[worker].tally);
        builder->workers[worker].tally = RS_EMPTY_TALLY;
    }
    RS_CREW_GATHER(builder->crew, tallies);
    rs_tally all = RS_EMPTY_TALLY;
    for (size_t number = 0; number < tallies.count; number++)
        rs_tally_add(&all, &tallies.items[number]);
    RS_ARRAY_RELEASE(tallies);
    rs_crew_broadcast(builder->crew, &all, sizeof all);
    if (rs_crew_leads(builder->crew))
        builder->workers[0].tally = all;
    builder->workers[0].tally.covered = all.covered;
    return all;
}

/* Moves what all workers of all processes have listed to the leader's first. */
#define POOL_LIST(builder, list)                                                                    \
    do {                                                                                            \
        rs_worker *keeper = (builder)->workers;                                                     \
        for (rs_worker *worker = keeper + 1; worker < keeper + (builder)->worker_count; worker++) { \
            for (size_t item = 0; item < worker->list.count; item++)                                \
                RS_ARRAY_PUSH(keeper->list, worker->list.items[item]);                              \
            RS_ARRAY_RELEASE(worker->list);                                                         \
        }                                                                                           \
        RS_CREW_GATHER((builder)->crew, keeper->list);                                              \
        if (!rs_crew_leads((builder)->crew))                                                        \
            RS_ARRAY_RELEASE(keeper->list);                                                         \
    } while (0)

static void pool_markers(rs_builder *builder)
{
    rs_worker *first = builder->workers;
    RS_ARRAY(char) names = {0};
    for (const rs_worker *worker = first; worker < first + builder->worker_count; worker++) {
        for (size_t number = 0; number < worker->markers.count; number++) {
            const char *name = worker->markers.items[number].name;
            size_t size = strlen(name) + 1;
            RS_ARRAY_RESERVE(names, names.count + size);
            memcpy(names.items + names.count, name, size);
            names.count += size;
        }
    }
    RS_CREW_GATHER(builder->crew, names);
    POOL_LIST(builder, markers);
    for (size_t number = 0, offset = 0; number < first->markers.count && offset < names.count; number++) {
        size_t length = strlen(names.items + offset);
        first->markers.items[number].name = rs_arena_text(&first->marker_names, names.items + offset, length);
        offset += length + 1;
    }
    RS_ARRAY_RELEASE(names);
}

static void pool_regions(rs_builder *builder)
{
    enum { CALLS, VISITED, HAS_SENT, FIELDS };
    size_t count = builder->definitions.regions.count;
    if (builder->leader_reads) {
        rs_crew_broadcast(builder->crew, builder->regions, count * sizeof *builder->regions);
        return;
    }
    uint64_t *sums = RS_NEW(uint64_t, count * FIELDS);
    for (size_t region = 0; region < count; region++) {
        for (unsigned worker = 0; worker < builder->worker_count; worker++) {
            sums[region * FIELDS + CALLS] += builder->workers[worker].calls[region];
            builder->workers[worker].calls[region] = 0;
        }
        sums[region * FIELDS + VISITED] = builder->regions[region].visited;
        sums[region * FIELDS + HAS_SENT] = builder->regions[region].has_sent;
    }
    rs_crew_sum(builder->crew, sums, count * FIELDS);
    for (size_t region = 0; region < count; region++) {
        builder->workers[0].calls[region] = sums[region * FIELDS + CALLS];
        builder->regions[region].visited = sums[region * FIELDS + VISITED] > 0;
        builder->regions[region].has_sent = sums[region * FIELDS + HAS_SENT] > 0;
    }
    free(sums);
}

static void pool_awaited(rs_builder *builder)
{
    RS_ARRAY(uint64_t) awaited = {0};
    for (unsigned worker = 0; worker < builder->worker_count; worker++) {
        size_t cursor = 0;
        for (uint64_t key; rs_map_next(&builder->workers[worker].awaited_communicators, &cursor, &key);)
            RS_ARRAY_PUSH(awaited, key);
    }
    RS_CREW_GATHER(builder->crew, awaited);
    RS_CREW_SPREAD(builder->crew, awaited);
    for (size_t number = 0; number < awaited.count; number++)
        rs_map_insert(&builder->workers[0].awaited_communicators, awaited.items[number]);
    RS_ARRAY_RELEASE(awaited);
}

/* The leader must have the locations' records. */
static void pool_lanes(rs_builder *builder)
{
    rs_share own = rs_builder_share(builder, RS_BY_LOCATION);
    bool leads = rs_crew_leads(builder->crew);
    RS_ARRAY(rs_track_record) lanes = {0};
    for (uint64_t location = own.first; !leads && location < own.end; location++)
        for (uint32_t depth = 0; depth < builder->locations[location].lane_count; depth++)
            RS_ARRAY_PUSH(lanes, builder->lanes[location][depth]);
    RS_CREW_GATHER(builder->crew, lanes);
    for (uint64_t location = own.end, taken = 0; leads && location < builder->location_count; location++) {
        uint32_t count = builder->locations[location].lane_count;
        builder->lanes[location] = RS_NEW(rs_track_record, count);
        for (uint32_t depth = 0; depth < count && taken < lanes.count; depth++)
            builder->lanes[location][depth] = lanes.items[taken++];
    }
    RS_ARRAY_RELEASE(lanes);
}

void rs_pool_tracks(rs_builder *builder)
{
    rs_crew_collect(builder->crew, builder->locations, sizeof *builder->locations,
                    builder->shares.firsts[RS_BY_LOCATION]);
}

void rs_pool_reading(rs_builder *builder)
{
    rs_crew *crew = builder->crew;
    if (!crew)
        return;
    if (builder->leader_reads) {
        rs_crew_broadcast(crew, builder->locations, builder->location_count * sizeof *builder->locations);
    } else {
        rs_pool_tracks(builder);
        pool_lanes(builder);
        rs_crew_collect(crew, builder->edges, sizeof *builder->edges, builder->shares.firsts[RS_BY_RANK]);
        POOL_LIST(builder, series);
        POOL_LIST(builder, seats);
        POOL_LIST(builder, enrolments);
        POOL_LIST(builder, neighbours);
        pool_markers(builder);
    }
    rs_crew_broadcast(crew, builder->edges, builder->definitions.rank_count * sizeof *builder->edges);
    pool_regions(builder);
    pool_awaited(builder);
}

void rs_pool_communicators(rs_builder *builder)
{
    RS_CREW_SPREAD(builder->crew, builder->communicators);
    RS_CREW_SPREAD(builder->crew, builder->members);
    RS_CREW_SPREAD(builder->crew, builder->neighbours);
    if (rs_crew_leads(builder->crew))
        return;
    builder->communicator_numbers = RS_MAP_OF(uint32_t);
    for (uint32_t number = 0; number < builder->communicators.count; number++) {
        rs_listed_communicator *listed = &builder->communicators.items[number];
        listed->name = NULL;
        *(uint32_t *)rs_map_insert(&builder->communicator_numbers, listed->identity) = number;
    }
}

static void pool_digests(rs_builder *builder)
{
    uint64_t *firsts = RS_NEW(uint64_t, builder->shares.count + 1);
    for (unsigned process = 0; process <= builder->shares.count; process++) {
        uint32_t location = (uint32_t)builder->shares.firsts[RS_BY_LOCATION][process];
        firsts[process] = location < builder->location_count
                              ? rs_first_digest(&builder->index->locations[location], location)
                              : builder->digest_count;
    }
    rs_crew_collect(builder->crew, builder->digests, sizeof *builder->digests, firsts);
    free(firsts);
}

typedef struct band_level {
    uint64_t band;
    uint64_t lowest_level;
    uint64_t level_count; /* a band without levels has one of these too */
    rs_track_record track;
} band_level;

static void pool_bands(rs_builder *builder)
{
    bool leads = rs_crew_leads(builder->crew);
    RS_ARRAY(band_level) levels = {0};
    for (uint64_t band = 0, count = leads ? 0 : rs_band_count(builder->definitions.rank_count); band < count; band++) {
        const rs_band_tiles *tiles = &builder->bands[band];
        if (tiles->levels.count == 0 && tiles->lowest_level > 0)
            RS_ARRAY_PUSH(levels, (band_level){band, tiles->lowest_level});
        for (size_t level = 0; level < tiles->levels.count; level++)
            RS_ARRAY_PUSH(levels,
                          (band_level){band, tiles->lowest_level, tiles->levels.count, tiles->levels.items[level]});
    }
    RS_CREW_GATHER(builder->crew, levels);
    for (size_t number = 0; leads && number < levels.count; number++) {
        const band_level *level = &levels.items[number];
        builder->bands[level->band].lowest_level = (uint32_t)level->lowest_level;
        if (level->level_count > 0)
            RS_ARRAY_PUSH(builder->bands[level->band].levels, level->track);
    }
    RS_ARRAY_RELEASE(levels);
}

void rs_pool_overview(rs_builder *builder)
{
    pool_digests(builder);
    pool_bands(builder);
}
