/* What a text may mean: a rank, regions, markers or nodes, each with its count and the filter that keeps it. */
#include <stdio.h>

#include "base/map.h"
#include "reduce/search/answers.h"
#include "reduce/search/trawl.h"

typedef RS_ARRAY(const char *) names;

static rs_hit *add_hit(rs_hits *hits, rs_sought sought, const char *name, uint64_t matches)
{
    rs_hit *hit = &hits->items[hits->count++];
    *hit = (rs_hit){sought, 1, .matches = matches};
    snprintf(hit->name, sizeof hit->name, "%s", name);
    return hit;
}

static rs_sought all_of(const rs_local_query *job, rs_sought_kind kind)
{
    rs_sought sought = job->query->sought;
    sought.kind = kind;
    sought.number = RS_NONE;
    return sought;
}

/* True if the term keeps just those of the names that the needle matches. It is then added to the filter. */
static bool try_term(char filter[RS_FILTER_SIZE], const char *text, const rs_needle *needle, const names *all)
{
    rs_terms terms = {0};
    bool same = rs_terms_parse(&terms, text, &(rs_error){0}) && terms.count == 1;
    for (size_t index = 0; same && index < all->count; index++)
        same = rs_term_keeps_name(terms.items, all->items[index]) ==
               (rs_needle_fit(needle, all->items[index]) != RS_FIT_NONE);
    rs_terms_release(&terms);
    return same && rs_terms_add(filter, text, &(rs_error){0});
}

static bool list_names(char filter[RS_FILTER_SIZE], const char *key, const names *matching)
{
    char list[RS_FILTER_SIZE];
    size_t length = (size_t)snprintf(list, sizeof list, "%s", key);
    for (size_t index = 0; index < matching->count; index++) {
        char one[RS_FILTER_SIZE] = "";
        if (!rs_terms_add_name(one, key, matching->items[index]) || length + strlen(one) >= sizeof list)
            return false;
        const char *value = one + strlen(key) + 1;
        length += (size_t)snprintf(list + length, sizeof list - length, "%c%.*s", index ? ',' : '=',
                                   (int)strlen(value) - 1, value);
    }
    return rs_terms_add(filter, list, &(rs_error){0});
}

/* Filters heed case, so the text is spelt as the first name has it. Where that keeps other names, they are listed. */
static void write_term(rs_hit *hit, const char *key, const rs_needle *needle, const names *all)
{
    names matching = {0};
    for (size_t index = 0; index < all->count; index++)
        if (rs_needle_fit(needle, all->items[index]) != RS_FIT_NONE)
            RS_ARRAY_PUSH(matching, all->items[index]);
    const char *spelt = matching.count > 0 ? strcasestr(matching.items[0], needle->text) : NULL;
    char *expression = rs_text_new("%s~%.*s", key, (int)strlen(needle->text), spelt ? spelt : needle->text);
    if (matching.count == 1 || needle->mistake || !try_term(hit->term, expression, needle, all))
        list_names(hit->term, key, &matching);
    free(expression);
    RS_ARRAY_RELEASE(matching);
}

static void add_rank(const rs_trawl *trawl, rs_hits *hits)
{
    static const char word[] = "rank ";
    const rs_query *query = trawl->job->query;
    const char *digits = query->sought.text;
    digits += strncasecmp(digits, word, strlen(word)) == 0 ? strlen(word) : 0;
    char *end;
    unsigned long rank = strtoul(digits, &end, 10);
    if (end == digits || *end || rank >= rs_index_summary(trawl->job->index)->rank_count)
        return;
    char text[sizeof "rank=4294967295"];
    snprintf(text, sizeof text, "Rank %u", (uint32_t)rank);
    bool chosen = rs_trawl_keeps_rank(trawl, (uint32_t)rank);
    rs_hit *hit = add_hit(hits, (rs_sought){RS_SOUGHT_RANK, (uint32_t)rank}, text, chosen);
    snprintf(text, sizeof text, "rank=%u", (uint32_t)rank);
    rs_terms_add(hit->term, text, &(rs_error){0});
}

static bool count_run(void *state, const rs_haul *run)
{
    for (size_t index = 0; index < run->region_count; index++)
        *(uint64_t *)rs_map_insert(state, (uint64_t)run->regions[index].region) += (uint64_t)run->regions[index].count;
    return true;
}

static void count_visit(void *state, rs_lane_name lane, const rs_visit_row *visit)
{
    ++*(uint64_t *)rs_map_insert(state, (uint64_t)visit->region);
}

static bool count_visits(const rs_trawl *trawl, uint64_t *visits, rs_error *error)
{
    unsigned threads = trawl->job->threads;
    rs_map *counts = RS_NEW(rs_map, threads);
    for (unsigned worker = 0; worker < threads; worker++)
        counts[worker] = RS_MAP_OF(uint64_t);
    bool done = rs_trawl_run(trawl, &(rs_catcher){count_run, count_visit, counts, sizeof *counts}, error);
    for (unsigned worker = 0; worker < threads; worker++) {
        size_t cursor = 0;
        uint64_t region;
        for (const uint64_t *count; (count = rs_map_next(&counts[worker], &cursor, &region));)
            visits[region] += *count;
        rs_map_release(&counts[worker]);
    }
    free(counts);
    return done;
}

typedef struct candidate {
    rs_fit fit;
    uint32_t region;
    uint64_t visits;
} candidate;

static int compare_candidates(const void *left, const void *right)
{
    const candidate *one = left;
    const candidate *other = right;
    if ((one->visits == 0) != (other->visits == 0))
        return one->visits == 0 ? 1 : -1;
    if (one->fit != other->fit)
        return RS_COMPARE(one->fit, other->fit);
    return one->visits != other->visits ? RS_COMPARE(other->visits, one->visits)
                                        : RS_COMPARE(one->region, other->region);
}

static void add_region(const rs_trawl *trawl, const candidate *region, rs_hits *hits)
{
    const char *name = rs_index_region(trawl->job->index, region->region).name;
    rs_terms_add_name(add_hit(hits, (rs_sought){RS_SOUGHT_REGIONS, region->region}, name, region->visits)->term,
                      "region", name);
}

/* All together come first, unless the text is the whole name of one. */
static void add_regions(const rs_trawl *trawl, const uint64_t *visits, size_t room, rs_hits *hits)
{
    names all = {0};
    RS_ARRAY(candidate) candidates = {0};
    uint64_t total = 0;
    for (uint32_t number = 0; number < rs_index_summary(trawl->job->index)->region_count; number++) {
        rs_region region = rs_index_region(trawl->job->index, number);
        rs_fit fit = region.visited ? rs_needle_fit(&trawl->needle, region.name) : RS_FIT_NONE;
        if (region.visited)
            RS_ARRAY_PUSH(all, region.name);
        if (fit != RS_FIT_NONE)
            RS_ARRAY_PUSH(candidates, (candidate){fit, number, visits[number]});
        total += visits[number];
    }
    RS_ARRAY_SORT(candidates, compare_candidates);
    size_t next = 0;
    if (candidates.count > 1) {
        if (candidates.items->fit == RS_FIT_WHOLE)
            add_region(trawl, &candidates.items[next++], hits);
        const char *first = rs_index_region(trawl->job->index, candidates.items->region).name;
        rs_hit *together = add_hit(hits, all_of(trawl->job, RS_SOUGHT_REGIONS), first, total);
        together->names = candidates.count;
        write_term(together, "region", &trawl->needle, &all);
    }
    while (next < candidates.count && hits->count < room)
        add_region(trawl, &candidates.items[next++], hits);
    RS_ARRAY_RELEASE(candidates);
    RS_ARRAY_RELEASE(all);
}

/* The index keeps equal texts once, so their places tell them apart. */
static bool is_new(rs_map *seen, uint64_t text)
{
    return (*(uint64_t *)rs_map_insert(seen, text))++ == 0;
}

static void count_match(const rs_trawl *trawl, rs_hit *hit, rs_sought_kind kind, const char *name, bool new_name)
{
    if (hit->matches++ == 0) {
        hit->sought = all_of(trawl->job, kind);
        snprintf(hit->name, sizeof hit->name, "%s", name);
    }
    hit->names += new_name;
}

static void find_markers(const rs_trawl *trawl, rs_hit *hit)
{
    const rs_index *index = trawl->job->index;
    rs_map seen = RS_MAP_OF(uint64_t);
    for (const rs_marker_record *marker = index->markers; marker < index->markers + index->marker_count; marker++)
        if (rs_trawl_keeps_marker(trawl, marker))
            count_match(trawl, hit, RS_SOUGHT_MARKERS, index->texts + marker->name, is_new(&seen, marker->name));
    rs_map_release(&seen);
}

static void find_nodes(const rs_trawl *trawl, rs_hit *hit)
{
    const rs_index *index = trawl->job->index;
    const rs_rank_set *ranks = trawl->job->query->ranks;
    rs_map seen = RS_MAP_OF(uint64_t);
    names all = {0};
    for (uint32_t position = 0; position < ranks->count; position++) {
        uint32_t rank = rs_rank_set_at(ranks, position);
        uint64_t node = index->locations[index->ranks[rank].first_location].node;
        bool new_name = is_new(&seen, node);
        if (new_name)
            RS_ARRAY_PUSH(all, index->texts + node);
        if (rs_trawl_keeps_node_of(trawl, rank))
            count_match(trawl, hit, RS_SOUGHT_NODES, index->texts + node, new_name);
    }
    if (hit->matches > 0)
        write_term(hit, "node", &trawl->needle, &all);
    RS_ARRAY_RELEASE(all);
    rs_map_release(&seen);
}

static void add_all(const rs_trawl *trawl, const uint64_t *visits, rs_hits *hits)
{
    rs_hit markers = {0};
    rs_hit nodes = {0};
    find_markers(trawl, &markers);
    find_nodes(trawl, &nodes);
    add_rank(trawl, hits);
    add_regions(trawl, visits, RS_HIT_LIMIT - (size_t)(markers.matches > 0) - (nodes.matches > 0), hits);
    if (markers.matches > 0)
        hits->items[hits->count++] = markers;
    if (nodes.matches > 0)
        hits->items[hits->count++] = nodes;
    if (hits->count == 0 && trawl->needle.mistake)
        snprintf(hits->complaint, sizeof hits->complaint, "%s", trawl->needle.mistake);
}

bool rs_answer_hits(const rs_local_query *job, rs_error *error)
{
    rs_hits *hits = RS_NEW_RESULT(job, rs_hits);
    rs_sought regions = all_of(job, RS_SOUGHT_REGIONS);
    uint64_t *visits = RS_NEW(uint64_t, rs_index_summary(job->index)->region_count);
    rs_trawl trawl;
    rs_trawl_open(&trawl, job, &regions);
    bool done = count_visits(&trawl, visits, error);
    if (done)
        add_all(&trawl, visits, hits);
    rs_trawl_release(&trawl);
    free(visits);
    return done;
}
