#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "reduce/flow/formula.h"
#include "reduce/flow/quantiles.h"
#include "tests/support/random.h"

static const rs_column columns[] = {
    {"rank", RS_COLUMN_ID},     {"bytes", RS_COLUMN_BYTES}, {"from_s", RS_COLUMN_INSTANT},  {"to_s", RS_COLUMN_INSTANT},
    {"region", RS_COLUMN_TEXT}, {"none", RS_COLUMN_COUNT},  {"the ranks", RS_COLUMN_RANKS},
};

/* False, with the error, if the formula is wrong. */
static bool evaluate(const char *text, rs_column_type *type, double *number, rs_error *error)
{
    rs_value row[] = {{.integer = 5},
                      {.integer = 8192},
                      {.number = 1.001},
                      {.number = 1.003},
                      {.text = "MPI_Send"},
                      {.integer = RS_NO_INTEGER},
                      {.ranks = &(rs_rank_list){2, (uint32_t[]){7, 3}}}};
    rs_table table = {0};
    rs_table_add_columns(&table, columns, RS_COUNT(columns));
    rs_arena arena = {0};
    const rs_formula *formula = rs_formula_parse(&(rs_setting){{"a.ini", 1}, .value = text, .formula = text},
                                                 &(rs_scope){&table}, &arena, error);
    if (formula) {
        *type = formula->quantity.type;
        *number = rs_value_number(*type, rs_formula_cell(formula, row));
    }
    rs_arena_release(&arena);
    rs_table_release(&table);
    return formula != NULL;
}

Test(formulas, have_values_and_types)
{
    static const struct {
        const char *text;
        rs_column_type type;
        double number;
    } cases[] = {
        {"1 + 2 * 3 - -4", RS_COLUMN_COUNT, 11},
        {"(10 - 4 - 3) / 2", RS_COLUMN_NUMBER, 1.5},
        {"(rank - 6) % 4", RS_COLUMN_ID, 3},
        {"bytes + 1.5KiB", RS_COLUMN_BYTES, 9728},
        {"bytes / 2", RS_COLUMN_SIZE, 4096},
        {"to_s - from_s", RS_COLUMN_TIME, 0.002},
        {"to_s - from_s == 2 ms", RS_COLUMN_TRUTH, 1},
        {"max(from_s, 2s) + 1min", RS_COLUMN_INSTANT, 62},
        {"bytes / (to_s - from_s)", RS_COLUMN_BANDWIDTH, 4096000},
        {"bytes / 1s > 7KiB/s", RS_COLUMN_TRUTH, 1},
        {"3 / 2s", RS_COLUMN_RATE, 1.5},
        {"sqrt(3s * 3s)", RS_COLUMN_TIME, 3},
        {"share(bytes, 16KiB) + 25%", RS_COLUMN_SHARE, 0.75},
        {"floor(rank / 2) + ceil(0.5) + round(log2(8)) + abs(-1)", RS_COLUMN_COUNT, 7},
        {"not rank < 5 and rank <= 5 or 1 > 2", RS_COLUMN_TRUTH, 1},
        {"region like 'MPI_*' && !contains(region, \"Recv\") and region != 'x'", RS_COLUMN_TRUTH, 1},
        {"if(rank = 5, 1ms, 0)", RS_COLUMN_TIME, 0.001},
        {"first(`the ranks`) + length(`the ranks`)", RS_COLUMN_COUNT, 9},
        {"contains(`the ranks`, 3)", RS_COLUMN_TRUTH, 1},
        {"1 / 0", RS_COLUMN_NUMBER, NAN},
        {"not none > 1", RS_COLUMN_TRUTH, NAN},
        {"none > 1 or missing(min(none, 1))", RS_COLUMN_TRUTH, 1},
        {"coalesce(none + 1, 4)", RS_COLUMN_COUNT, 4},
        {"1e18 * 1e18", RS_COLUMN_COUNT, NAN},
    };
    for (size_t index = 0; index < RS_COUNT(cases); index++) {
        rs_column_type type = RS_COLUMN_TEXT;
        double number = 0;
        rs_error error;
        cr_assert(evaluate(cases[index].text, &type, &number, &error), "%s: %s", cases[index].text, error.message);
        cr_expect_eq(type, cases[index].type, "%s", cases[index].text);
        cr_expect(number == cases[index].number || (isnan(number) && isnan(cases[index].number)), "%s is %g",
                  cases[index].text, number);
    }
}

Test(formulas, name_their_mistakes)
{
    static const char *const cases[][2] = {
        {"bytes > 2ms", "a size and a time"},
        {"region + 1", "needs a number where it gets text"},
        {"4kib", "Did you mean 'KiB'?"},
        {"sqr(2)", "Did you mean 'sqrt'?"},
        {"1 < rank < 3", "a condition and"},
        {"(1 + 2", "')' should follow"},
        {"1,5ms", "decimal point"},
        {"sum(bytes)", "belongs in a [group]"},
        {"if(1 > 2, 1)", "takes 3 arguments"},
        {"'open", "not closed"},
        {"rank ^ 2", "'^' has no meaning"},
        {"1e999", "too large"},
    };
    for (size_t index = 0; index < RS_COUNT(cases); index++) {
        rs_error error;
        cr_assert_not(evaluate(cases[index][0], &(rs_column_type){0}, &(double){0}, &error), "%s", cases[index][0]);
        cr_expect(strstr(error.message, cases[index][1]), "%s", error.message);
    }
}

Test(formulas, survive_any_words_in_any_order)
{
    static const char *const words[] = {"rank", "bytes", "region", "`the ranks`", "none", "2ms",   "0",
                                        "(",    "(",     ")",      ")",           ",",    "-",     "/",
                                        "==",   "not",   "or",     "if(",         "min(", "count("};
    uint64_t seed = 1;
    unsigned refused = 0;
    for (unsigned round = 0; round < 5000; round++) {
        char text[200] = "1 <";
        for (uint64_t left = 1 + random_below(&seed, 6); left > 0; left--)
            snprintf(text + strlen(text), sizeof text - strlen(text), " %s",
                     words[random_below(&seed, RS_COUNT(words))]);
        rs_error error = {0};
        bool read = evaluate(text, &(rs_column_type){0}, &(double){0}, &error);
        cr_assert_eq(read, error.kind == RS_ERROR_NONE, "%s", text);
        refused += !read;
    }
    cr_assert(refused > 0 && refused < 5000);
}

Test(quantiles, are_exact_for_few_values_and_close_for_many)
{
    enum { MANY = 100001, STRIDE = 7919 };
    rs_quantiles few = {0};
    rs_quantiles many = {0};
    size_t bytes = 0;
    for (uint64_t index = 0; index < MANY; index++) {
        rs_quantiles_add(&few, (double)(index % 1001) - 500.25);
        bytes += rs_quantiles_add(&many, pow(1e6, (double)(index * STRIDE % MANY) / (MANY - 1)));
    }
    cr_assert_eq(rs_quantiles_at(&few, 0), -500.25);
    cr_assert_eq(rs_quantiles_at(&few, 1), 499.75);
    cr_assert_leq(bytes, 32 * RS_KIB);
    for (int percent = 0; percent <= 100; percent++)
        cr_assert_float_eq(rs_quantiles_at(&many, percent / 100.0) / pow(1e6, percent / 100.0), 1, 0.016);
    rs_quantiles_release(&few);
    rs_quantiles_release(&many);
}
