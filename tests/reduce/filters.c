#include <criterion/criterion.h>

#include "reduce/terms.h"
#include "tests/support/script.h"

static bool keeps(const char *text, const char *name)
{
    rs_terms terms = {0};
    rs_error error = {0};
    cr_assert(rs_terms_parse(&terms, text, &error), "%s", error.message);
    bool kept = rs_term_keeps_name(terms.items, name);
    rs_terms_release(&terms);
    return kept;
}

Test(filters, names_may_hold_commas_and_signs)
{
    cr_assert(keeps("region=solve,int main(int, char**)", "int main(int, char**)"));
    cr_assert(keeps("region=a\\,b,c", "a,b"));
    cr_assert_not(keeps("region=a\\,b,c", "b"));
    cr_assert(keeps("region=at[i]", "at[i]"));
    cr_assert(keeps("region=!$omp*", "!$omp parallel"));
    cr_assert(keeps("region=~Matrix", "~Matrix"));
    cr_assert_not(keeps("region != main", "main"));
}

Test(filters, a_node_chooses_ranks)
{
    static const char *const nodes[] = {"n01", "login", "n02", "n02"};
    script run = script_begin(RS_COUNT(nodes));
    for (size_t rank = 0; rank < RS_COUNT(nodes); rank++) {
        run.definitions.locations.items[rank].node = nodes[rank];
        script_call(&run, rank, "work", (rs_window){0, 10}, NULL, 0);
    }
    script_open(&run, NULL);
    rs_rank_set chosen = {3, (uint32_t[]){0, 1, 3}};
    rs_answer *answer = script_ask(
        &run,
        (rs_query){
            .kind = RS_QUERY_MODULE, .window = {0, 10}, .ranks = &chosen, .module = "ranks", .filter = "node=n0*\n"});
    cr_assert_eq(answer->table.row_count, 2);
    cr_assert_eq(rs_table_get(&answer->table, 0, "rank").integer, 0);
    cr_assert_eq(rs_table_get(&answer->table, 1, "rank").integer, 3);
    rs_answer_destroy(&answer);
    script_release(&run);
}
