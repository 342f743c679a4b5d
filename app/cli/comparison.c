#include "app/cli/comparison.h"

#include <math.h>
#include <string.h>

#include "app/cli/json.h"
#include "base/text.h"

enum { LINE_WIDTH = 100, CELL_WIDTH = 10, CHANGE_CELLS = 2, NARROWEST_NAME = 20, MOST_RUNS = 4, MOST_REGIONS = 12 };

static void print_wrapped(const char *text)
{
    char *safe = rs_text_safe(text);
    size_t column = 0;
    char *rest;
    for (const char *word = strtok_r(safe, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        size_t length = rs_text_length(word);
        bool fits = column + 1 + length <= LINE_WIDTH;
        if (column > 0)
            putchar(fits ? ' ' : '\n');
        column = length + (column > 0 && fits ? column + 1 : 0);
        fputs(word, stdout);
    }
    putchar('\n');
    free(safe);
}

static void print_right(const char *text, size_t width)
{
    size_t length = rs_text_length(text);
    printf(" %*s%s", length < width ? (int)(width - length) : 0, "", text);
}

static void print_cell(const char *text)
{
    print_right(text, CELL_WIDTH);
}

/* A name that is too long loses its middle: paths differ at their end, and signatures at their beginning. */
static void print_name(const char *name, size_t width)
{
    char *safe = rs_text_safe(name);
    size_t length = rs_text_length(safe);
    size_t cut = length > width ? length - width + 1 : 0;
    const char *next = safe;
    for (size_t index = 0; index < length; index++) {
        const char *start = next;
        rs_text_next(&next);
        if (index < width / 2 || index >= width / 2 + cut)
            fwrite(start, 1, (size_t)(next - start), stdout);
        else if (index == width / 2)
            fputs("…", stdout);
    }
    printf("%*s", length < width ? (int)(width - length) : 0, "");
    free(safe);
}

static rs_label figure_label(double number, double scale, int decimals, const char *unit)
{
    rs_label label = {"-"};
    if (isfinite(number))
        snprintf(label.text, sizeof label.text, "%.*f%s", decimals, scale * number, unit);
    return label;
}

/* What has doubled or more reads better as a multiple. */
static rs_label factor_label(double factor)
{
    enum { WHOLE_FROM = 100, LARGEST = 9999 };
    return factor > LARGEST ? (rs_label){">9999×"} : figure_label(factor, 1, factor < WHOLE_FROM, "×");
}

static rs_label speedup_label(double speedup)
{
    rs_label label = figure_label(speedup, 1, 2, "");
    if (speedup < 0.1 || speedup >= 1e6)
        snprintf(label.text, sizeof label.text, "%.2g", speedup);
    return label;
}

static rs_label efficiency_label(double share)
{
    return share >= 10 ? factor_label(share) : figure_label(share, 100, 1, "%");
}

static rs_label seconds_label(double seconds)
{
    return isfinite(seconds) ? rs_label_seconds(seconds) : (rs_label){"-"};
}

static void print_traces(const rs_comparison *comparison)
{
    putchar('\n');
    for (size_t number = 0; number < comparison->runs.count; number++) {
        const rs_compared_run *run = &comparison->runs.items[number];
        printf("run %-2zu ", number + 1);
        rs_text_print(stdout, run->name);
        printf("%s%s, %s to %s\n", run->simulated ? " (simulated)" : "", run->complete ? "" : " (incomplete)",
               rs_label_time(run->window.from).text, rs_label_time(run->window.to).text);
    }
}

static void print_runs(const rs_comparison *comparison)
{
    static const char *const shares[] = {"load_balance", "communication", "parallel", "computation_scaling", "global"};
    const rs_table *runs = &comparison->tables[RS_COMPARED_RUNS];
    puts("\n                                               load    communi-    parallel computation      global\n"
         "run         ranks    runtime   speed-up     balance      cation  efficiency     scaling  efficiency");
    for (size_t row = 0; row < runs->row_count; row++) {
        printf("%-6zu", row + 1);
        print_cell(rs_label_count((uint64_t)rs_table_get(runs, row, "ranks").integer).text);
        print_cell(seconds_label(rs_table_get(runs, row, "runtime_s").number).text);
        print_cell(speedup_label(rs_table_get(runs, row, "speedup").number).text);
        for (size_t share = 0; share < RS_COUNT(shares); share++)
            print_right(efficiency_label(rs_table_get(runs, row, shares[share]).number).text, strlen("computation"));
        putchar('\n');
    }
}

static void print_threads(const rs_comparison *comparison)
{
    const rs_compared_run *runs = comparison->runs.items;
    puts("\n                      OpenMP\nrun       threads efficiency");
    for (size_t run = 0; run < comparison->runs.count; run++) {
        printf("%-6zu", run + 1);
        print_cell(rs_label_count(runs[run].threads).text);
        print_cell(efficiency_label(runs[run].openmp).text);
        putchar('\n');
    }
    puts("\nBelow, a rank's time is the sum over its threads.");
}

/* Which columns of a table of changes fit, and how wide its names may be. */
typedef struct layout {
    size_t runs;
    bool scaled;
    size_t name_width;
} layout;

/* The base and the latest runs. */
static bool shows_run(const layout *page, size_t run)
{
    return run == 0 || run + MOST_RUNS > page->runs;
}

static layout lay_out(const rs_comparison *comparison)
{
    const rs_table *regions = &comparison->tables[RS_COMPARED_REGIONS];
    size_t runs = comparison->runs.count;
    layout page = {runs, rs_comparison_ideal_factor(comparison, runs - 1) != 1, NARROWEST_NAME};
    for (size_t row = 0; row < RS_MIN(regions->row_count, MOST_REGIONS); row++)
        page.name_width = RS_MAX(page.name_width, rs_text_length(rs_table_get(regions, row, "region").text));
    size_t cells = RS_MIN(runs, MOST_RUNS) + page.scaled + CHANGE_CELLS;
    page.name_width = RS_MIN(page.name_width, LINE_WIDTH - cells * (1 + CELL_WIDTH));
    return page;
}

static void print_signed(double number, rs_label magnitude)
{
    char text[sizeof magnitude.text + 1];
    snprintf(text, sizeof text, "%s%s", number > 0 ? "+" : "-", magnitude.text);
    print_cell(number > 0 || number < 0 ? text : magnitude.text);
}

static void print_change(const layout *page, const rs_table *table, size_t row)
{
    const rs_value *seconds = rs_table_row(table, row) + 1;
    print_name(seconds[-1].text, page->name_width);
    for (size_t run = 0; run < page->runs; run++)
        if (shows_run(page, run))
            print_cell(seconds_label(seconds[run].number).text);
    if (page->scaled)
        print_cell(seconds_label(rs_table_get(table, row, "expected_s").number).text);
    double change = rs_table_get(table, row, "change_s").number;
    double share = rs_table_get(table, row, "relative").number;
    print_signed(change, seconds_label(fabs(change)));
    if (isnan(seconds[0].number) && change > 0)
        print_cell("new");
    else if (isnan(seconds[page->runs - 1].number) && change < 0)
        print_cell("gone");
    else if (isfinite(share) && share >= 1)
        print_cell(factor_label(1 + share).text);
    else if (isfinite(share))
        print_signed(share, figure_label(fabs(share), 100, 1, "%"));
    putchar('\n');
}

static void print_changes(const layout *page, const char *title, const rs_table *table)
{
    putchar('\n');
    print_name(title, page->name_width);
    for (size_t run = 0; run < page->runs; run++) {
        rs_label heading;
        snprintf(heading.text, sizeof heading.text, "run %zu", run + 1);
        if (shows_run(page, run))
            print_cell(heading.text);
    }
    if (page->scaled)
        print_cell("ideal");
    print_cell("change");
    putchar('\n');
    for (size_t row = 0; row < RS_MIN(table->row_count, MOST_REGIONS); row++)
        print_change(page, table, row);
    if (table->row_count > MOST_REGIONS)
        printf("and %s more; --table %s lists all\n", rs_label_count(table->row_count - MOST_REGIONS).text,
               table->name);
}

void rs_comparison_print(const rs_comparison *comparison)
{
    char *verdict = rs_comparison_verdict(comparison);
    print_wrapped(verdict);
    free(verdict);
    print_traces(comparison);
    print_runs(comparison);
    if (rs_comparison_has_threads(comparison))
        print_threads(comparison);
    layout page = lay_out(comparison);
    print_changes(&page, "time per rank", &comparison->tables[RS_COMPARED_REGIONS]);
    print_changes(&page, "waiting per rank", &comparison->tables[RS_COMPARED_WAITS]);
    if (page.scaled && comparison->weak)
        printf("\nThe ideal keeps run 1's time per thread, with the threads of run %zu.\n", page.runs);
    else if (page.scaled)
        printf(
            "\nThe ideal is run 1's time shared among run %zu's ranks. If the work grows with the ranks, add --weak.\n",
            page.runs);
}

static void print_json_rows(const rs_table *table)
{
    printf(",\n \"%s\": [", table->name);
    for (size_t row = 0; row < table->row_count; row++) {
        fputs(row ? ",\n  {" : "\n  {", stdout);
        for (size_t index = 0; index < table->columns.count; index++) {
            const rs_column *column = &table->columns.items[index];
            rs_value value = rs_table_row(table, row)[index];
            printf("%s\"%s\": ", index ? ", " : "", column->name);
            if (column->type == RS_COLUMN_TEXT)
                rs_json_text(value.text);
            else
                rs_json_number(rs_value_number(column->type, value));
        }
        putchar('}');
    }
    putchar(']');
}

void rs_comparison_print_json(const rs_comparison *comparison)
{
    char *verdict = rs_comparison_verdict(comparison);
    fputs("{\"summary\": ", stdout);
    rs_json_text(verdict);
    free(verdict);
    printf(",\n \"scaling\": \"%s\"", comparison->weak ? "weak" : "strong");
    for (size_t table = 0; table < RS_COMPARED_TABLES; table++)
        print_json_rows(&comparison->tables[table]);
    puts("}");
}
