/* The report for people. Parts of it are laid out twice: without printing, to see whether they fit, and then for good.
 */
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "app/report/print.h"

enum { USUAL_WIDTH = 80, USUAL_HEIGHT = 24, LEAST_WIDTH = 32, READABLE_WIDTH = 100 };
enum { FACTOR_WIDTH = 20, PERCENT_WIDTH = 7, BAR_WIDTH = 16, MEANING_WIDTH = 33, FINDING_INDENT = 3 };

typedef struct sheet {
    bool measuring; /* lines are counted, and not printed */
    bool styled;
    size_t width;
    size_t height;
    size_t lines;
} sheet;

static sheet sheet_of_output(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0)
        return (sheet){.width = USUAL_WIDTH, .height = USUAL_HEIGHT};
    const char *terminal = getenv("TERM");
    return (sheet){.styled = terminal && strcmp(terminal, "dumb") != 0 && !getenv("NO_COLOR"),
                   .width = RS_CLAMP(size.ws_col, LEAST_WIDTH, READABLE_WIDTH),
                   .height = size.ws_row};
}

/* Where the first line of the text ends: after a word, unless the word alone is too long. */
static const char *line_end(const char *text, size_t width)
{
    const char *start = text;
    const char *blank = NULL;
    for (size_t count = 0; *text; count++) {
        if (count > 0 && rs_text_breaks_at(start, text))
            blank = text;
        if (count == width)
            return blank ? blank : text;
        rs_text_next(&text);
    }
    return text;
}

typedef struct manner {
    int indent;
    int hanging; /* the indent of the lines after the first */
    bool bold;
} manner;

static void RS_PRINTF(3) paragraph(sheet *page, manner look, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *raw;
    if (vasprintf(&raw, format, values) < 0)
        raw = NULL;
    va_end(values);
    char *safe = rs_text_safe(raw ? raw : "");
    bool bold = look.bold && page->styled;
    const char *text = safe;
    int indent = look.indent;
    do {
        const char *end = line_end(text, page->width - (size_t)indent);
        if (!page->measuring)
            printf("%*s%s%.*s%s\n", indent, "", bold ? "\033[1m" : "", (int)(end - text), text, bold ? "\033[0m" : "");
        page->lines++;
        text = end + strspn(end, " ");
        indent = look.hanging;
    } while (*text);
    free(safe);
    free(raw);
}

static void skip_line(sheet *page)
{
    paragraph(page, (manner){0}, "%s", "");
}

static const char *branch_of(size_t index)
{
    unsigned depth = rs_factors[index].depth;
    if (depth == 0)
        return "";
    size_t next = index + 1;
    while (next < RS_FACTORS && rs_factors[next].depth > depth)
        next++;
    return next < RS_FACTORS && rs_factors[next].depth == depth ? "├ " : "└ ";
}

static void print_factor(sheet *page, size_t index, double share)
{
    const rs_factor *factor = &rs_factors[index];
    size_t used = FACTOR_WIDTH + PERCENT_WIDTH + 2 + BAR_WIDTH;
    printf("%*s%s", 2 * RS_MAX((int)factor->depth - 1, 0), "", branch_of(index));
    printf("%-*s%*s", FACTOR_WIDTH - 2 * (int)factor->depth, factor->title, PERCENT_WIDTH,
           rs_label_percent(share).text);
    if (page->width >= used) {
        fputs("  ", stdout);
        for (long cell = 0; cell < BAR_WIDTH; cell++)
            fputs(cell < lround(share * BAR_WIDTH) ? "█" : "░", stdout);
    }
    if (page->width >= used + 2 + MEANING_WIDTH)
        printf("  %s", factor->meaning);
    putchar('\n');
    page->lines++;
}

static void print_headline(sheet *page, const rs_finding_row *finding, size_t row, bool alone)
{
    rs_phrase cost = rs_finding_cost(finding);
    paragraph(page, (manner){.hanging = FINDING_INDENT, .bold = true}, "%zu. %s%s%s%s", row + 1,
              alone ? rs_finding_heading(finding).text : finding->title, *cost.text ? ": " : "", cost.text,
              *cost.text && !alone ? " of all rank time" : "");
}

static void print_details(sheet *page, const rs_finding_row *finding)
{
    manner look = {FINDING_INDENT, FINDING_INDENT};
    paragraph(page, look, "%s%s%s · %s", rs_finding_ranks(finding).text, *finding->region ? " · " : "", finding->region,
              rs_finding_period(finding).text);
    paragraph(page, look, "%s", finding->text);
    paragraph(page, (manner){FINDING_INDENT, FINDING_INDENT + 2}, "→ %s", finding->advice);
    if (*finding->prediction)
        paragraph(page, look, "Predicted: %s", finding->prediction);
}

/* Of the findings: from `first` up to `whole` in full, and then up to `named` by their headlines. */
typedef struct portion {
    size_t first;
    size_t whole;
    size_t named;
} portion;

static void print_findings(sheet *page, const rs_table *findings, portion part)
{
    for (size_t row = part.first; row < part.named; row++) {
        rs_finding_row finding = rs_finding_row_at(findings, row);
        if (row <= part.whole)
            skip_line(page);
        print_headline(page, &finding, row, row >= part.whole);
        if (row < part.whole)
            print_details(page, &finding);
    }
}

static void print_portion(sheet *page, const rs_table *findings, portion part)
{
    print_findings(page, findings, part);
    size_t more = findings->row_count - part.whole;
    if (more > 0)
        paragraph(page, (manner){0}, "--all shows %zu more finding%s in full.", more, rs_plural(more));
}

/* A line is left for the prompt. */
static bool fits(sheet page, const rs_table *findings, portion part)
{
    page.measuring = true;
    print_portion(&page, findings, part);
    return page.lines < page.height;
}

static void print_what_fits(sheet *page, const rs_table *findings, size_t first)
{
    size_t whole = 1;
    while (whole < findings->row_count && fits(*page, findings, (portion){first, whole + 1, whole + 1}))
        whole++;
    size_t named = whole;
    while (named < findings->row_count && fits(*page, findings, (portion){first, whole, named + 1}))
        named++;
    print_portion(page, findings, (portion){first, whole, named});
}

static void print_caveats(sheet *page, const rs_report *report)
{
    for (size_t index = 0; index < report->caveats.count; index++)
        paragraph(page, (manner){0}, "%s", report->caveats.items[index]);
}

static void print_factors(sheet *page, const rs_report *report)
{
    for (size_t index = 0; index < RS_FACTORS; index++)
        if (!isnan(report->factors[index]))
            print_factor(page, index, report->factors[index]);
}

/* Whoever has a hang wants that first. All else is about the run before it. Returns how many findings it prints. */
static size_t print_opening(sheet *page, const rs_report *report)
{
    if (!report->hangs)
        print_caveats(page, report);
    paragraph(page, (manner){.bold = true}, "%s: %s", report->name, report->extent);
    if (report->hangs) {
        print_findings(page, &report->findings->table, (portion){0, 1, 1});
        skip_line(page);
        print_caveats(page, report);
    } else {
        skip_line(page);
    }
    print_factors(page, report);
    return report->hangs;
}

void rs_report_print(const rs_report *report, bool all)
{
    sheet page = sheet_of_output();
    const rs_table *findings = &report->findings->table;
    size_t first = print_opening(&page, report);
    if (findings->row_count == 0) {
        skip_line(&page);
        paragraph(&page, (manner){.bold = true}, "%s. %s", report->verdict.title.text, report->verdict.text);
    } else if (all) {
        print_findings(&page, findings, (portion){first, findings->row_count, findings->row_count});
    } else {
        print_what_fits(&page, findings, first);
    }
}
