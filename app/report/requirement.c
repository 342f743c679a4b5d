#include "app/report/requirement.h"

#include <math.h>
#include <string.h>

#include "base/duration.h"
#include "reduce/findings/kinds.h"

#define BLANKS " \t"
#define LOSS_PREFIX "lost."

/* Those of two characters come first, as they are matched in order. */
static const struct rs_relation {
    const char *sign;
    bool below;
    bool equal;
    bool above;
} relations[] = {
    {">=", false, true, true}, {"<=", true, true, false}, {"==", false, true, false},
    {">", false, false, true}, {"<", true, false, false}, {"=", false, true, false},
};

/* The POP method has an efficiency of this name, for which more is better. */
static bool needs_prefix(rs_finding_kind kind)
{
    return kind == RS_FINDING_SERIALISATION || kind == RS_FINDING_TRANSFER;
}

typedef struct search {
    rs_suggestion suggestion;
    rs_requirement *requirement;
    bool found;
    rs_arena names;
} search;

static void offer(search *sought, const char *name, rs_figure_kind figure, size_t index)
{
    rs_suggestion_offer(&sought->suggestion, name);
    if (strcmp(name, sought->suggestion.typed) != 0)
        return;
    sought->requirement->figure = figure;
    sought->requirement->index = index;
    sought->found = true;
}

static bool read_figure(rs_requirement *requirement, const char *name, rs_error *error)
{
    search sought = {.suggestion.typed = name, .requirement = requirement};
    offer(&sought, "runtime_s", RS_FIGURE_RUNTIME, 0);
    offer(&sought, "findings", RS_FIGURE_FINDINGS, 0);
    for (size_t index = 0; index < RS_FACTORS; index++)
        offer(&sought, rs_factors[index].name, RS_FIGURE_FACTOR, index);
    for (rs_finding_kind index = 0; index < RS_FINDING_KIND_COUNT; index++) {
        const char *prefixed = rs_arena_format(&sought.names, LOSS_PREFIX "%s", rs_finding_kind_name(index));
        offer(&sought, prefixed, RS_FIGURE_LOSS, index);
        if (!needs_prefix(index))
            offer(&sought, rs_finding_kind_name(index), RS_FIGURE_LOSS, index);
    }
    const char *meant = sought.suggestion.best;
    if (!sought.found && meant)
        rs_error_set(error, RS_ERROR_USAGE, "--require '%s': there is no figure '%s'. Did you mean '%s'?",
                     requirement->text, name, meant);
    else if (!sought.found)
        rs_error_set(error, RS_ERROR_USAGE,
                     "--require '%s': there is no figure '%s'. Name an efficiency such as parallel, runtime_s, "
                     "findings, or a kind of finding such as late-sender",
                     requirement->text, name);
    rs_arena_release(&sought.names);
    return sought.found;
}

static bool is_share(const rs_requirement *requirement)
{
    return requirement->figure == RS_FIGURE_FACTOR || requirement->figure == RS_FIGURE_LOSS;
}

/* How many of the unit make one; NAN if the figure has no such unit. */
static double divisor_of(const rs_requirement *requirement, const char *unit)
{
    if (!*unit)
        return 1;
    if (is_share(requirement))
        return strcmp(unit, "%") == 0 ? 100 : NAN;
    rs_time length = requirement->figure == RS_FIGURE_RUNTIME ? rs_time_unit(unit) : 0;
    return length > 0 ? (double)RS_SECOND / (double)length : NAN;
}

static bool read_limit(rs_requirement *requirement, const char *text, rs_error *error)
{
    char *rest;
    double number = strtod(text, &rest);
    char unit[8] = "";
    char surplus;
    bool alone = sscanf(rest, "%7s %c", unit, &surplus) < 2;
    requirement->limit = number / divisor_of(requirement, unit);
    bool sound = rest != text && alone && isfinite(requirement->limit) && requirement->limit >= 0;
    if (sound && is_share(requirement) && requirement->limit > 1)
        return rs_fail_usage(error, "--require '%s': a share is at most 1, or 100%%. Write 80 percent as 0.8 or 80%%",
                             requirement->text);
    const char *example = requirement->figure == RS_FIGURE_RUNTIME ? "a time such as 1.5 or 20ms" : "a count";
    return sound || rs_fail_usage(error, "--require '%s' must end in %s", requirement->text,
                                  is_share(requirement) ? "a share such as 0.8 or 80%" : example);
}

static bool read_requirement(rs_requirement *requirement, rs_error *error)
{
    const char *start = requirement->text + strspn(requirement->text, BLANKS);
    size_t length = strcspn(start, "<>=!" BLANKS);
    const char *sign = start + length + strspn(start + length, BLANKS);
    for (size_t index = 0; index < RS_COUNT(relations) && !requirement->relation; index++)
        if (strncmp(sign, relations[index].sign, strlen(relations[index].sign)) == 0)
            requirement->relation = &relations[index];
    if (!requirement->relation || length == 0)
        return rs_fail_usage(error,
                             "--require '%s' is no comparison. Write a figure, one of >= > <= < == and a number, in "
                             "quotes so that the shell leaves them alone: --require 'parallel>=0.8'",
                             requirement->text);
    char *name = rs_text_new("%.*s", (int)length, start);
    bool read = read_figure(requirement, name, error) &&
                read_limit(requirement, sign + strlen(requirement->relation->sign), error);
    free(name);
    return read;
}

bool rs_requirements_read(rs_requirements *requirements, const rs_arguments *arguments, rs_error *error)
{
    for (size_t index = 0; index < arguments->given.count; index++) {
        const rs_argument *given = &arguments->given.items[index];
        if (strcmp(given->option->name, "require") != 0)
            continue;
        rs_requirement requirement = {.text = given->value};
        if (!read_requirement(&requirement, error))
            return false;
        RS_ARRAY_PUSH(*requirements, requirement);
    }
    return true;
}

static double value_of(const rs_requirement *requirement, const rs_report *report)
{
    /* Its figures are those of a part, and would let a run that hangs pass. */
    if (!rs_summary_complete(rs_source_summary(report->study->source)))
        return NAN;
    if (requirement->figure == RS_FIGURE_FACTOR)
        return report->factors[requirement->index];
    if (requirement->figure == RS_FIGURE_RUNTIME)
        return rs_seconds(report->study->window.to - report->study->window.from);
    double sum = 0;
    for (size_t row = 0; row < report->findings->table.row_count; row++) {
        rs_finding_row finding = rs_finding_row_at(&report->findings->table, row);
        if (requirement->figure == RS_FIGURE_FINDINGS)
            sum++;
        else if (strcmp(finding.kind, rs_finding_kind_name((rs_finding_kind)requirement->index)) == 0)
            sum += finding.share;
    }
    return sum > 0 || report->verdict.thorough ? sum : NAN;
}

bool rs_requirements_judge(rs_requirements *requirements, const rs_report *report)
{
    bool all = true;
    for (size_t index = 0; index < requirements->count; index++) {
        rs_requirement *asked = &requirements->items[index];
        asked->value = value_of(asked, report);
        asked->met = (asked->relation->below && asked->value < asked->limit) ||
                     (asked->relation->equal && asked->value == asked->limit) ||
                     (asked->relation->above && asked->value > asked->limit);
        all = all && asked->met;
    }
    return all;
}

static rs_label amount_label(const rs_requirement *requirement, double amount, const char *percent)
{
    if (requirement->figure == RS_FIGURE_RUNTIME)
        return rs_label_seconds(amount);
    rs_label label;
    if (is_share(requirement))
        snprintf(label.text, sizeof label.text, "%.4g%s", 100 * amount, percent);
    else
        snprintf(label.text, sizeof label.text, "%g", amount);
    return label;
}

rs_phrase rs_requirement_outcome(const rs_requirement *requirement)
{
    if (isnan(requirement->value))
        return (rs_phrase){"the trace is incomplete, or gives no value for it"};
    rs_phrase phrase;
    double excess = requirement->value - requirement->limit;
    rs_label value = amount_label(requirement, requirement->value, "%");
    if (requirement->met || excess == 0)
        snprintf(phrase.text, sizeof phrase.text, "it is %s", value.text);
    else
        snprintf(phrase.text, sizeof phrase.text, "it is %s, which is %s too %s", value.text,
                 amount_label(requirement, fabs(excess), " points").text, excess < 0 ? "low" : "high");
    return phrase;
}
