#include "app/what_if/supposition.h"

#include <math.h>
#include <string.h>

#include "app/cli/render_line.h"
#include "scenes/tour/selection.h"

enum { BALANCE_STEP_PERCENT = 5, MOST_NOISE_PERCENT = 50, SLOWER_FACTORS = 6, DECADES = 5 };

static const double FACTORS[] = {0.25, 0.4, 0.5, 0.67, 0.8, 0.9, 1, 1.1, 1.2, 1.3, 1.5,
                                 1.75, 2,   2.5, 3,    4,   5,   6, 8,   10,  20,  100};
static const int TENTHS[] = {10, 12, 15, 20, 25, 30, 40, 50, 60, 80}; /* round, and about even on a log scale */
static const double LEAST_LATENCY_NS = 100;
static const double LEAST_BYTES_A_SECOND = 1e7;

/* The network's dials have the round values of some decades, and one more for a network that costs nothing. */
enum { NETWORK_MARKS = DECADES * RS_COUNT(TENTHS) + 2 };

static double round_value(double least, int step)
{
    for (; step >= (int)RS_COUNT(TENTHS); step -= (int)RS_COUNT(TENTHS))
        least *= 10;
    return least * TENTHS[step] / 10;
}

static double value_at_mark(rs_dial dial, int mark)
{
    if (dial == RS_DIAL_LATENCY)
        return mark == 0 ? 0 : round_value(LEAST_LATENCY_NS, mark - 1);
    return mark == NETWORK_MARKS - 1 ? INFINITY : round_value(LEAST_BYTES_A_SECOND, mark);
}

static double own_value(const rs_supposition *supposition, rs_dial dial)
{
    rs_machine_facts facts = rs_machine_facts_of(supposition->machine.file);
    return dial == RS_DIAL_LATENCY ? (double)facts.latency : facts.bytes_a_second;
}

/* The machine's own value takes the place of this mark. */
static int own_mark(const rs_supposition *supposition, rs_dial dial)
{
    double own = own_value(supposition, dial);
    int mark = 0;
    while (mark < NETWORK_MARKS - 1 && value_at_mark(dial, mark) < own)
        mark++;
    return mark;
}

/* Nanoseconds, bytes a second, a factor, or percent. */
static double value_of(const rs_supposition *supposition, rs_dial dial)
{
    int notch = supposition->notches[dial];
    if (dial == RS_DIAL_BALANCE)
        return notch * BALANCE_STEP_PERCENT;
    if (dial == RS_DIAL_SPEEDUP)
        return FACTORS[SLOWER_FACTORS + notch];
    if (dial == RS_DIAL_NOISE)
        return notch;
    return notch ? value_at_mark(dial, own_mark(supposition, dial) + notch) : own_value(supposition, dial);
}

rs_dial_range rs_dial_range_of(const rs_supposition *supposition, rs_dial dial)
{
    if (dial == RS_DIAL_BALANCE)
        return (rs_dial_range){0, 100 / BALANCE_STEP_PERCENT};
    if (dial == RS_DIAL_NOISE)
        return (rs_dial_range){0, MOST_NOISE_PERCENT};
    if (dial == RS_DIAL_SPEEDUP ? !supposition->region : !supposition->machine.file)
        return (rs_dial_range){0};
    if (dial == RS_DIAL_SPEEDUP)
        return (rs_dial_range){-SLOWER_FACTORS, (int)RS_COUNT(FACTORS) - 1 - SLOWER_FACTORS};
    int own = own_mark(supposition, dial);
    return (rs_dial_range){-own, NETWORK_MARKS - 1 - own};
}

static rs_label label_bandwidth(double bytes_a_second, const char *gap)
{
    rs_label label;
    bool giga = bytes_a_second >= 1e9;
    snprintf(label.text, sizeof label.text, "%.4g%s%cB/s", bytes_a_second / (giga ? 1e9 : 1e6), gap, giga ? 'G' : 'M');
    return label;
}

rs_label rs_dial_label(const rs_supposition *supposition, rs_dial dial)
{
    if (dial <= RS_DIAL_BANDWIDTH && !supposition->machine.file)
        return (rs_label){"as recorded"};
    double value = value_of(supposition, dial);
    if (dial == RS_DIAL_LATENCY)
        return value == 0 ? (rs_label){"none"} : rs_label_time((rs_time)value);
    if (dial == RS_DIAL_BANDWIDTH)
        return isinf(value) ? (rs_label){"unlimited"} : label_bandwidth(value, " ");
    rs_label label;
    snprintf(label.text, sizeof label.text, "%g%s", value, dial == RS_DIAL_SPEEDUP ? "×" : "%");
    return label;
}

bool rs_supposition_equal(const rs_supposition *one, const rs_supposition *other)
{
    return one->machine.file == other->machine.file && memcmp(one->notches, other->notches, sizeof one->notches) == 0 &&
           (one->notches[RS_DIAL_SPEEDUP] == 0 || strcmp(one->region, other->region) == 0);
}

bool rs_supposition_changes_nothing(const rs_supposition *supposition)
{
    return rs_supposition_equal(&(rs_supposition){0}, supposition);
}

rs_question rs_supposition_question(const rs_supposition *supposition, rs_speedup *speedup)
{
    const int *notches = supposition->notches;
    *speedup = (rs_speedup){supposition->region, value_of(supposition, RS_DIAL_SPEEDUP)};
    rs_question question = {.machine = supposition->machine.file,
                            .speedups = speedup,
                            .speedup_count = notches[RS_DIAL_SPEEDUP] != 0,
                            .balance = value_of(supposition, RS_DIAL_BALANCE) / 100,
                            .noise = value_of(supposition, RS_DIAL_NOISE) / 100};
    question.changes.sets_latency = notches[RS_DIAL_LATENCY] != 0;
    if (notches[RS_DIAL_LATENCY])
        question.changes.latency = (rs_time)value_of(supposition, RS_DIAL_LATENCY);
    if (notches[RS_DIAL_BANDWIDTH])
        question.changes.bytes_a_second = value_of(supposition, RS_DIAL_BANDWIDTH);
    return question;
}

char *rs_supposition_title(const rs_supposition *supposition)
{
    const char *names[RS_DIALS] = {"latency", "bandwidth", "balance", supposition->region, "noise"};
    rs_arena texts = {0};
    const char *title = supposition->machine.file ? basename(supposition->machine.name) : "";
    for (rs_dial dial = 0; dial < RS_DIALS; dial++)
        if (supposition->notches[dial])
            title = rs_arena_format(&texts, "%s%s%s %s", title, *title ? ", " : "", names[dial],
                                    rs_dial_label(supposition, dial).text);
    char *safe = rs_text_safe(title);
    rs_arena_release(&texts);
    return safe;
}

static void spell_study(rs_spelling *spelling, const rs_study *study, const rs_arguments *arguments)
{
    static const char *const of_reading[] = {"time-unit", "no-clock-correction"};
    const rs_summary *summary = rs_source_summary(study->source);
    rs_window window = study->window;
    for (size_t index = 0; index < RS_COUNT(of_reading); index++)
        if (rs_arguments_has(arguments, of_reading[index]))
            RS_ARRAY_PUSH(spelling->words,
                          (rs_spelt){of_reading[index], rs_arguments_text(arguments, of_reading[index])});
    if (summary->facts.by_thread)
        rs_spelling_add(spelling, "each", "thread");
    if (window.from > 0)
        rs_spelling_add(spelling, "from", "%s",
                        window.from == summary->init ? "init" : rs_label_moment(window.from).text);
    if (window.to < summary->duration)
        rs_spelling_add(spelling, "to", "%s",
                        window.to == summary->finalize ? "finalize" : rs_label_moment(window.to).text);
}

static void spell_question(rs_spelling *spelling, const rs_supposition *supposition)
{
    rs_speedup speedup;
    rs_question question = rs_supposition_question(supposition, &speedup);
    double bandwidth = question.changes.bytes_a_second;
    if (question.machine)
        rs_spelling_add(spelling, "machine", "%s", supposition->machine.name);
    if (question.changes.sets_latency)
        rs_spelling_add(spelling, "latency", "%s", rs_label_moment(question.changes.latency).text);
    if (bandwidth > 0)
        rs_spelling_add(spelling, "bandwidth", "%s",
                        isinf(bandwidth) ? "unlimited" : label_bandwidth(bandwidth, "").text);
    if (question.balance == 1)
        RS_ARRAY_PUSH(spelling->words, (rs_spelt){"balance"});
    else if (question.balance > 0)
        rs_spelling_add(spelling, "balance-share", "%g", value_of(supposition, RS_DIAL_BALANCE));
    if (question.speedup_count > 0)
        rs_spelling_add(spelling, "speedup", "%s=%g", speedup.region, speedup.factor);
    if (question.noise > 0)
        rs_spelling_add(spelling, "noise", "%g", value_of(supposition, RS_DIAL_NOISE));
}

char *rs_supposition_command(const rs_supposition *supposition, const rs_study *study, const rs_arguments *arguments)
{
    rs_spelling spelling = {0};
    spell_study(&spelling, study, arguments);
    spell_question(&spelling, supposition);
    char *line = rs_command_line("replay", study, &spelling);
    rs_spelling_release(&spelling);
    return line;
}
