/* Searches, against a plain list of all visits. */
#include <criterion/criterion.h>

#include "reduce/search/results.h"
#include "tests/support/random.h"
#include "tests/support/script.h"

enum { RANKS = 3, CALLS = 2500, TRIALS = 40 };

static const char *const NAMES[] = {"solve", "Solve_edge", "pack", "operator()"};

static script run;
static RS_ARRAY(rs_span) visits; /* in the order of a search; `region` is a place in NAMES */
static rs_window whole;

static int compare_visits(const void *left, const void *right)
{
    const rs_span *one = left;
    const rs_span *other = right;
    if (one->start != other->start)
        return RS_COMPARE(one->start, other->start);
    return one->location != other->location ? RS_COMPARE(one->location, other->location)
                                            : RS_COMPARE(one->depth, other->depth);
}

/* Some visits hold another, which may begin with them. Ranks often begin visits at the same time. */
static rs_time add_visit(uint64_t *seed, uint32_t rank, rs_time start)
{
    rs_span outer = {start, start + 2 + random_below(seed, 40), rank, (uint32_t)random_below(seed, RS_COUNT(NAMES))};
    rs_span inner = {start + random_below(seed, 2), outer.end, rank, (uint32_t)random_below(seed, RS_COUNT(NAMES)), 1};
    script_enter(&run, rank, outer.start, NAMES[outer.region]);
    RS_ARRAY_PUSH(visits, outer);
    if (random_below(seed, 2)) {
        script_call(&run, rank, NAMES[inner.region], (rs_window){inner.start, inner.end}, NULL, 0);
        RS_ARRAY_PUSH(visits, inner);
    }
    script_leave(&run, rank, outer.end, NAMES[outer.region]);
    return outer.end;
}

static void open_run(void)
{
    uint64_t seed = 1;
    run = script_begin(RANKS);
    for (uint32_t rank = 0; rank < RANKS; rank++) {
        rs_time time = 0;
        for (int call = 0; call < CALLS; call++)
            time = add_visit(&seed, rank, time) + random_below(&seed, 3);
    }
    RS_ARRAY_SORT(visits, compare_visits);
    script_open(&run, NULL);
    whole = (rs_window){0, rs_source_summary(run.source)->duration};
}

static void close_run(void)
{
    script_release(&run);
    RS_ARRAY_RELEASE(visits);
}

TestSuite(search, .init = open_run, .fini = close_run);

static void ask(rs_query query, void *result, size_t size)
{
    rs_answer *answer = script_ask(&run, query);
    memcpy(result, answer->result, size);
    rs_answer_destroy(&answer);
}

static rs_subject subject_of(const rs_span *visit)
{
    return (rs_subject){RS_SUBJECT_CALL, visit->location, visit->depth, .time = visit->start};
}

static rs_window random_window(uint64_t *seed)
{
    rs_time from = random_below(seed, 2) ? 0 : random_below(seed, whole.to / 2);
    return (rs_window){from, whole.to - (random_below(seed, 2) ? 0 : random_below(seed, whole.to / 3))};
}

static bool solves(const rs_span *visit, rs_window window, rs_time shortest)
{
    return visit->region < 2 && rs_window_overlap(window, visit->start, visit->end) > 0 &&
           visit->end - visit->start >= shortest;
}

/* With `at` for the first visit or the last, it goes around an end. */
static void check_match(rs_query query, size_t at, rs_time shortest)
{
    RS_ARRAY(size_t) matches = {0};
    size_t before = 0;
    for (size_t index = 0; index < visits.count; index++)
        if (solves(&visits.items[index], query.window, shortest)) {
            RS_ARRAY_PUSH(matches, index);
            before += query.backward ? index < at : index <= at;
        }
    cr_assert_gt(matches.count, 0);
    size_t place = (query.backward ? before + matches.count - 1 : before) % matches.count;
    query.subject = subject_of(&visits.items[at]);
    rs_match match;
    ask(query, &match, sizeof match);
    cr_expect_eq(match.total, matches.count);
    cr_expect_eq(match.ordinal, place + 1);
    cr_expect_eq(match.wrapped, before == (query.backward ? 0 : matches.count));
    cr_expect_eq(compare_visits(&match.found.span, &visits.items[matches.items[place]]), 0);
    RS_ARRAY_RELEASE(matches);
}

Test(search, the_next_match_and_its_number_are_those_of_the_list)
{
    enum { SHORTEST = 30 };
    uint64_t seed = 2;
    for (int trial = 0; trial < TRIALS; trial++) {
        rs_query query = {RS_QUERY_MATCH, random_window(&seed), .sought = {RS_SOUGHT_REGIONS, RS_NONE, "^so.ve"},
                          .backward = trial % 2};
        bool filtered = trial % 5 == 4;
        if (filtered)
            snprintf(query.filter, sizeof query.filter, "duration>=%dns\n", SHORTEST);
        size_t end = query.backward ? 0 : visits.count - 1;
        check_match(query, trial < 2 ? end : (size_t)random_below(&seed, (int64_t)visits.count),
                    filtered ? SHORTEST : 0);
    }
}

Test(search, the_longest_is_the_first_with_the_most_time_in_the_window)
{
    uint64_t seed = 3;
    for (int trial = 0; trial < TRIALS; trial++) {
        rs_window window = random_window(&seed);
        rs_span best = {0};
        for (const rs_span *visit = visits.items; visit < visits.items + visits.count; visit++)
            if (solves(visit, window, 0) &&
                rs_window_overlap(window, visit->start, visit->end) > rs_window_overlap(window, best.start, best.end))
                best = *visit;
        rs_found found;
        ask((rs_query){RS_QUERY_LONGEST, window, .sought = {RS_SOUGHT_REGIONS, RS_NONE, "solve"}}, &found,
            sizeof found);
        cr_expect(found.span.start == best.start && found.span.end == best.end && found.location == best.location);
    }
}

Test(search, a_visit_is_ranked_among_all_to_its_region)
{
    uint64_t seed = 4;
    for (int trial = 0; trial < TRIALS; trial++) {
        const rs_span *chosen = &visits.items[random_below(&seed, (int64_t)visits.count)];
        rs_likeness expected = {0};
        double seconds = 0;
        for (const rs_span *visit = visits.items; visit < visits.items + visits.count; visit++) {
            if (visit->region != chosen->region)
                continue;
            expected.count++;
            expected.longer += visit->end - visit->start > chosen->end - chosen->start;
            expected.longest = RS_MAX(expected.longest, visit->end - visit->start);
            seconds += rs_seconds(visit->end - visit->start);
        }
        rs_likeness like;
        ask((rs_query){RS_QUERY_LIKENESS, whole, .subject = subject_of(chosen)}, &like, sizeof like);
        cr_expect(like.count == expected.count && like.longer == expected.longer && like.longest == expected.longest);
        cr_expect_float_eq(like.mean_seconds * (double)like.count / seconds, 1, 1e-9);
    }
}

static rs_hits hits_of(const char *text)
{
    rs_query query = {RS_QUERY_HITS, whole};
    snprintf(query.sought.text, sizeof query.sought.text, "%s", text);
    rs_hits hits;
    ask(query, &hits, sizeof hits);
    return hits;
}

Test(search, a_whole_name_comes_first_and_then_all_that_match)
{
    uint64_t counts[RS_COUNT(NAMES)] = {0};
    for (size_t index = 0; index < visits.count; index++)
        counts[visits.items[index].region]++;
    rs_hits hits = hits_of("SOLVE");
    cr_assert_eq(hits.count, 3);
    cr_expect_str_eq(hits.items[0].term, "region=solve\n");
    cr_expect_eq(hits.items[0].matches, counts[0]);
    cr_expect(hits.items[1].names == 2 && hits.items[1].matches == counts[0] + counts[1]);
    cr_expect_str_eq(hits.items[1].term, "region=Solve_edge,solve\n");
    cr_expect_str_eq(hits_of("2").items[0].term, "rank=2\n");
    cr_expect_eq(hits_of("3").count, 0);
}

Test(search, a_text_that_is_no_expression_still_finds_names_or_says_why_not)
{
    rs_hits hits = hits_of("operator(");
    cr_expect(hits.count == 1 && !*hits.complaint);
    cr_expect(strstr(hits_of("solve(").complaint, "not closed"));
    cr_expect(strstr(hits_of("(a)\\1").complaint, "Back-references"));
    cr_expect(strstr(hits_of("(a{999}){999}").complaint, "repeats too much"));
}
