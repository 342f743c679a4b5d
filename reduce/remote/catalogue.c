#include "reduce/remote/catalogue.h"

#include "trace/store/index.h"

rs_catalogue rs_catalogue_of(const rs_index *index)
{
    rs_catalogue made = {index->header->identity, *rs_index_summary(index)};
    for (uint32_t region = 0; region < made.summary.region_count; region++)
        RS_ARRAY_PUSH(made.regions, rs_index_region(index, region));
    for (uint32_t place = 0; place < index->place_count; place++)
        RS_ARRAY_PUSH(made.places, rs_index_place(index, place));
    for (uint32_t location = 0; location < made.summary.location_count; location++)
        RS_ARRAY_PUSH(made.locations, rs_index_location(index, location));
    for (uint32_t rank = 0; rank < made.summary.rank_count; rank++)
        RS_ARRAY_PUSH(made.ranks, index->ranks[rank]);
    for (uint32_t communicator = 0; communicator < index->communicator_count; communicator++)
        RS_ARRAY_PUSH(made.communicators, rs_index_communicator(index, communicator));
    return made;
}

/* The codec comes first, so that the functions for items can reach the arena. */
typedef struct cataloguer {
    rs_codec codec;
    rs_arena *arena;
} cataloguer;

static const char *code_name(rs_codec *codec, const char *name)
{
    return rs_code_text(codec, name, ((cataloguer *)codec)->arena);
}

static void code_facts(rs_codec *codec, rs_run_facts *facts)
{
    RS_CODE(codec, facts->sharing_ranks);
    RS_CODE(codec, facts->shared_cores);
    RS_CODE(codec, facts->simulated);
    RS_CODE(codec, facts->totals_only);
    RS_CODE(codec, facts->unseen_threads);
    RS_CODE(codec, facts->event_cost_ps);
    RS_CODE(codec, facts->clocks);
    RS_CODE(codec, facts->measured_clocks);
    RS_CODE_LENGTH(codec, facts->largest_offset);
    RS_CODE_LENGTH(codec, facts->offset_uncertainty);
    RS_CODE_SIGNED(codec, facts->largest_drift_ppb);
    RS_CODE_LENGTH(codec, facts->guessed_unit);
    RS_CODE(codec, facts->lacks);
    RS_CODE(codec, facts->by_thread);
    RS_CODE_LENGTH(codec, facts->stopped);
}

static void code_repair(rs_codec *codec, rs_clock_repair *repair)
{
    RS_CODE(codec, repair->messages);
    RS_CODE(codec, repair->barriers);
    RS_CODE_LENGTH(codec, repair->largest_shift);
    RS_CODE_SIGNED(codec, repair->largest_stretch_ppb);
    RS_CODE(codec, repair->jumps);
    RS_CODE_LENGTH(codec, repair->largest_jump);
}

static void code_summary(rs_codec *codec, rs_summary *summary)
{
    RS_CODE_TEXT(codec, summary->format);
    RS_CODE_UP_TO(codec, summary->rank_count, RS_RANK_LIMIT);
    RS_CODE_UP_TO(codec, summary->location_count, RS_LOCATION_LIMIT);
    RS_CODE_UP_TO(codec, summary->region_count, RS_REGION_LIMIT);
    RS_CODE(codec, summary->site_count);
    code_facts(codec, &summary->facts);
    code_repair(codec, &summary->repair);
    RS_CODE_LENGTH(codec, summary->duration);
    RS_CODE_INSTANT(codec, summary->init);
    RS_CODE_INSTANT(codec, summary->finalize);
    RS_CODE_WINDOW(codec, summary->covered);
    RS_CODE(codec, summary->events);
    RS_CODE(codec, summary->visits);
    RS_CODE(codec, summary->messages);
    RS_CODE(codec, summary->message_bytes);
    RS_CODE(codec, summary->collectives);
    RS_CODE(codec, summary->counted_calls);
    RS_CODE(codec, summary->series);
    for (rs_problem problem = 0; problem < RS_PROBLEM_COUNT; problem++)
        RS_CODE(codec, summary->problems[problem]);
    RS_CODE(codec, summary->missing.count);
    RS_CODE_TEXT(codec, summary->missing.first);
    rs_codec_require(codec, summary->rank_count > 0 && summary->region_count >= RS_FIRST_NAMED_REGION &&
                                summary->duration >= 0);
}

static void code_region(rs_codec *codec, rs_region *region)
{
    region->name = code_name(codec, region->name);
    region->group = code_name(codec, region->group);
    RS_CODE_UP_TO(codec, region->activity, RS_ACTIVITY_GAP);
    RS_CODE_REAL(codec, region->tone);
    RS_CODE_FLAG(codec, region->visited);
    RS_CODE(codec, region->calls);
    RS_CODE(codec, region->place);
    rs_codec_require(codec, region->tone >= 0 && region->tone <= 1);
}

static void code_place(rs_codec *codec, rs_code_place *place)
{
    place->file = code_name(codec, place->file);
    RS_CODE(codec, place->first_line);
    RS_CODE(codec, place->last_line);
    place->function = code_name(codec, place->function);
}

static void code_location(rs_codec *codec, rs_location *location)
{
    location->name = code_name(codec, location->name);
    location->node = code_name(codec, location->node);
    RS_CODE_UP_TO(codec, location->rank, codec->trace->rank_count - 1);
    RS_CODE_UP_TO(codec, location->depths, RS_DEPTH_LIMIT);
    RS_CODE_WINDOW(codec, location->extent);
}

static void code_rank(rs_codec *codec, rs_rank *rank)
{
    RS_CODE_UP_TO(codec, rank->first_location, codec->trace->location_count);
    RS_CODE_UP_TO(codec, rank->location_count, codec->trace->location_count - rank->first_location);
    rs_codec_require(codec, rank->location_count > 0);
}

static void code_communicator(rs_codec *codec, rs_communicator_facts *facts)
{
    uint32_t rank_count = codec->trace->rank_count;
    facts->name = code_name(codec, facts->name);
    RS_CODE(codec, facts->size);
    facts->run_count = (uint32_t)rs_code_count(codec, facts->run_count, rank_count);
    rs_rank_run *read = codec->reads ? RS_ARENA_NEW(((cataloguer *)codec)->arena, rs_rank_run, facts->run_count) : NULL;
    facts->runs = read ? read : facts->runs;
    for (uint32_t index = 0; index < facts->run_count; index++) {
        rs_rank_run run = facts->runs[index];
        RS_CODE_UP_TO(codec, run.first, rank_count);
        RS_CODE_UP_TO(codec, run.count, rank_count - run.first);
        if (read)
            read[index] = run;
    }
}

void rs_code_catalogue(rs_codec *codec, rs_catalogue *catalogue)
{
    cataloguer self = {*codec, &catalogue->arena};
    const rs_summary *summary = self.codec.trace = &catalogue->summary;
    RS_CODE(&self.codec, catalogue->identity);
    code_summary(&self.codec, &catalogue->summary);
    RS_CODE_ARRAY(&self.codec, catalogue->regions, code_region);
    RS_CODE_ARRAY(&self.codec, catalogue->places, code_place);
    RS_CODE_ARRAY(&self.codec, catalogue->locations, code_location);
    RS_CODE_ARRAY(&self.codec, catalogue->ranks, code_rank);
    RS_CODE_ARRAY(&self.codec, catalogue->communicators, code_communicator);
    rs_codec_require(&self.codec, catalogue->regions.count == summary->region_count &&
                                      catalogue->locations.count == summary->location_count &&
                                      catalogue->ranks.count == summary->rank_count);
    *codec = self.codec;
}

rs_region rs_catalogue_region(const rs_catalogue *catalogue, uint32_t region)
{
    return catalogue->regions.items[region < catalogue->regions.count ? region : 0];
}

rs_code_place rs_catalogue_place(const rs_catalogue *catalogue, uint32_t place)
{
    return place < catalogue->places.count ? catalogue->places.items[place] : (rs_code_place){""};
}

rs_location rs_catalogue_location(const rs_catalogue *catalogue, uint32_t location)
{
    return catalogue->locations.items[location < catalogue->locations.count ? location : 0];
}

rs_rank rs_catalogue_rank(const rs_catalogue *catalogue, uint32_t rank)
{
    return catalogue->ranks.items[rank < catalogue->ranks.count ? rank : 0];
}

rs_communicator_facts rs_catalogue_communicator(const rs_catalogue *catalogue, uint32_t communicator)
{
    return communicator < catalogue->communicators.count ? catalogue->communicators.items[communicator]
                                                         : (rs_communicator_facts){""};
}

void rs_catalogue_release(rs_catalogue *catalogue)
{
    RS_ARRAY_RELEASE(catalogue->regions);
    RS_ARRAY_RELEASE(catalogue->places);
    RS_ARRAY_RELEASE(catalogue->locations);
    RS_ARRAY_RELEASE(catalogue->ranks);
    RS_ARRAY_RELEASE(catalogue->communicators);
    rs_arena_release(&catalogue->arena);
}
