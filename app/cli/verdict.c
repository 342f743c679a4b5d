/* Puts a comparison into words. */
#include <math.h>
#include <string.h>

#include "app/cli/comparison.h"
#include "base/text.h"

/* Runtimes closer than this share are called equal. */
static const double SAME_SHARE = 0.005;

/* A smaller step in an efficiency is not worth a sentence. */
static const double NOTABLE_STEP = 0.05;

static void tell_size(const rs_compared_run *run, FILE *words)
{
    fprintf(words, "%s rank%s", rs_label_count(run->ranks).text, rs_plural(run->ranks));
    if (run->threads > run->ranks)
        fprintf(words, " with %s threads in all", rs_label_count(run->threads).text);
}

static void tell_speedup(const rs_comparison *comparison, FILE *words)
{
    size_t last = comparison->runs.count - 1;
    const rs_compared_run *base = comparison->runs.items;
    const rs_compared_run *run = &comparison->runs.items[last];
    fputs(" on ", words);
    tell_size(run, words);
    fprintf(words, ": a %sspeed-up of %.2f over run 1 on ", comparison->weak ? "scaled " : "",
            rs_table_get(&comparison->tables[RS_COMPARED_RUNS], last, "speedup").number);
    tell_size(base, words);
    fprintf(words, ", where %.2f would be ideal.", (double)run->threads / (double)base->threads);
}

static void tell_runtime(const rs_comparison *comparison, FILE *words)
{
    const rs_table *runs = &comparison->tables[RS_COMPARED_RUNS];
    size_t last = runs->row_count - 1;
    const rs_compared_run *base = comparison->runs.items;
    const rs_compared_run *run = &comparison->runs.items[last];
    double before = rs_table_get(runs, 0, "runtime_s").number;
    double after = rs_table_get(runs, last, "runtime_s").number;
    fprintf(words, "Run %zu takes %s", last + 1, rs_label_seconds(after).text);
    if (before == 0 || after == 0)
        fprintf(words, ", and run 1 %s.", rs_label_seconds(before).text);
    else if (run->ranks != base->ranks || run->threads != base->threads)
        tell_speedup(comparison, words);
    else if (after >= 2 * before)
        fprintf(words, ", %.1f times as long as run 1.", after / before);
    else if (before >= 2 * after)
        fprintf(words, ", which is %.1f times as fast as run 1.", before / after);
    else if (fabs(after / before - 1) < SAME_SHARE)
        fputs(", about as long as run 1.", words);
    else
        fprintf(words, ", %.1f%% %s than run 1.", 100 * fabs(after / before - 1), after > before ? "longer" : "less");
}

static void tell_amount(double change, FILE *words)
{
    fprintf(words, "%s %s", rs_label_seconds(fabs(change)).text, change > 0 ? "more" : "less");
}

static void tell_region(const rs_comparison *comparison, FILE *words)
{
    const rs_table *regions = &comparison->tables[RS_COMPARED_REGIONS];
    size_t last = comparison->runs.count - 1;
    double change = regions->row_count ? rs_table_get(regions, 0, "change_s").number : 0;
    if (change == 0) {
        fputs(" No region changed.", words);
        return;
    }
    /* Threads that serial code leaves idle are in no region. */
    const rs_table *waits = &comparison->tables[RS_COMPARED_WAITS];
    if (strcmp(rs_table_get(waits, 0, "wait").text, RS_IDLE_THREAD) == 0 &&
        fabs(rs_table_get(waits, 0, "change_s").number) > 2 * fabs(change))
        return;
    fprintf(words, " The largest change is in %s, where %s ", rs_table_get(regions, 0, "region").text,
            rs_comparison_has_threads(comparison) ? "a rank's threads spend" : "a rank spends");
    tell_amount(change, words);
    fputs(rs_comparison_ideal_factor(comparison, last) != 1 ? " than with ideal scaling." : ".", words);
}

static void tell_waiting(const rs_comparison *comparison, FILE *words)
{
    const rs_table *waits = &comparison->tables[RS_COMPARED_WAITS];
    double change = rs_table_get(waits, 0, "change_s").number;
    if (isnan(change) || change == 0)
        return;
    fprintf(words, " Among the waits, %s time changes most: ", rs_table_get(waits, 0, "wait").text);
    tell_amount(change, words);
    fputc('.', words);
}

/* Time in MPI is often only the symptom. */
static void tell_factor(const rs_comparison *comparison, const char *column, const char *name, FILE *words)
{
    const rs_table *runs = &comparison->tables[RS_COMPARED_RUNS];
    double before = rs_table_get(runs, 0, column).number;
    double after = rs_table_get(runs, runs->row_count - 1, column).number;
    if (fabs(after - before) >= NOTABLE_STEP)
        fprintf(words, " %s %s from %.0f%% to %.0f%%.", name, after > before ? "rises" : "falls", 100 * before,
                100 * after);
}

char *rs_comparison_verdict(const rs_comparison *comparison)
{
    size_t unfinished = comparison->runs.items[0].complete ? comparison->runs.count : 1;
    if (!comparison->runs.items[unfinished - 1].complete)
        return rs_text_new(
            "Run %zu did not finish, or part of its trace is lost, so its times say nothing of its speed.", unfinished);
    char *text = NULL;
    size_t size;
    FILE *words = open_memstream(&text, &size);
    if (!words)
        return rs_text_new("%s", "");
    tell_runtime(comparison, words);
    tell_region(comparison, words);
    tell_waiting(comparison, words);
    tell_factor(comparison, "load_balance", "Load balance", words);
    tell_factor(comparison, "openmp", "OpenMP efficiency", words);
    if (comparison->hides_threads)
        fputs(" A run's OpenMP threads were not measured: its times are those of its main threads, and the "
              "efficiencies count ranks only.",
              words);
    fclose(words);
    return text;
}
