#include <inttypes.h>

#include "app/cli/json.h"
#include "app/report/print.h"

/* `before` is what separates the member from the one before. */
static void print_text(const char *before, const char *key, const char *text)
{
    printf("%s\"%s\": ", before, key);
    rs_json_text(text);
}

static void print_number(const char *before, const char *key, double number)
{
    printf("%s\"%s\": ", before, key);
    rs_json_number(number);
}

static void print_finding(const rs_finding_row *finding)
{
    print_text("\n  {", "kind", finding->kind);
    fputs(", \"ranks\": [", stdout);
    for (size_t index = 0; index < finding->ranks->count; index++)
        printf("%s%u", index ? ", " : "", finding->ranks->items[index]);
    print_text("], ", "region", finding->region);
    print_number(",\n   ", "from_s", finding->from_s);
    print_number(", ", "to_s", finding->to_s);
    print_number(", ", "cost_s", finding->cost_s);
    print_number(", ", "share", finding->share);
    print_number(",\n   ", "show_from_s", rs_seconds(finding->shown.from));
    print_number(", ", "show_to_s", rs_seconds(finding->shown.to));
    print_text(",\n   ", "title", finding->title);
    print_text(",\n   ", "text", finding->text);
    print_text(",\n   ", "advice", finding->advice);
    print_number(",\n   ", "gain_s", finding->gain_s);
    print_number(", ", "gain", finding->gain);
    print_text(", ", "prediction", finding->prediction);
    putchar('}');
}

static void print_requirements(const rs_requirements *requirements)
{
    fputs(",\n \"requirements\": [", stdout);
    for (size_t index = 0; index < requirements->count; index++) {
        const rs_requirement *requirement = &requirements->items[index];
        print_text(index ? ",\n  {" : "\n  {", "requirement", requirement->text);
        print_number(", ", "limit", requirement->limit);
        print_number(", ", "value", requirement->value);
        printf(", \"met\": %s}", requirement->met ? "true" : "false");
    }
    putchar(']');
}

void rs_report_print_json(const rs_report *report, const rs_requirements *requirements)
{
    rs_window window = report->study->window;
    const uint64_t *problems = rs_source_summary(report->study->source)->problems;
    print_text("{\n ", "verdict", report->verdict.name);
    printf(",\n \"healthy\": %s,\n \"ranks\": %u", report->verdict.kind == RS_VERDICT_HEALTHY ? "true" : "false",
           report->study->ranks.count);
    print_number(",\n \"window\": {", "from_s", rs_seconds(window.from));
    print_number(", ", "to_s", rs_seconds(window.to));
    print_number("},\n \"efficiency\": {", "runtime_s", rs_seconds(window.to - window.from));
    for (size_t index = 0; index < RS_FACTORS; index++)
        print_number(", ", rs_factors[index].name, report->factors[index]);
    printf("},\n \"unmatched_sends\": %" PRIu64 ",\n \"unmatched_receives\": %" PRIu64 ",\n \"caveats\": [",
           problems[RS_PROBLEM_UNMATCHED_SENDS], problems[RS_PROBLEM_UNMATCHED_RECEIVES]);
    for (size_t index = 0; index < report->caveats.count; index++) {
        fputs(index ? ", " : "", stdout);
        rs_json_text(report->caveats.items[index]);
    }
    fputs("],\n \"findings\": [", stdout);
    for (size_t row = 0; row < report->findings->table.row_count; row++) {
        rs_finding_row finding = rs_finding_row_at(&report->findings->table, row);
        fputs(row ? "," : "", stdout);
        print_finding(&finding);
    }
    putchar(']');
    print_requirements(requirements);
    fputs("\n}\n", stdout);
}
