#include "app/lessons/answers.h"

#include <string.h>

#include "app/report/report.h"

static const double NEARLY_AS_LONG = 0.9;
static const double HARDLY_ANY = 0.05;

enum { TOLERANCES_A_RUN = 50 };

#define KIND(name) (1U << RS_FINDING_##name)

enum {
    LATE_KINDS = KIND(LOAD_IMBALANCE) | KIND(LATE_SENDER) | KIND(LATE_RECEIVER) | KIND(LATE_COLLECTIVE),
    WAITING_KINDS = LATE_KINDS | KIND(MOVING_IMBALANCE) | KIND(SERIALISATION),
};

const rs_diagnosis_choice rs_diagnosis_choices[RS_DIAGNOSIS_CHOICES] = {
    {"Nothing: it is healthy"},
    {"The same rank is always late", LATE_KINDS},
    {"The slow rank keeps changing", KIND(MOVING_IMBALANCE)},
    {"There is one long delay", KIND(OUTLIER)},
    {"The ranks take turns", KIND(SERIALISATION)},
    {"Messages take the time", KIND(SMALL_MESSAGES) | KIND(TRANSFER)},
    {"It hangs", KIND(HANG)},
};

static unsigned bit_of(const rs_finding_row *finding)
{
    for (rs_finding_kind kind = 0; kind < RS_FINDING_KIND_COUNT; kind++)
        if (strcmp(finding->kind, rs_finding_kind_name(kind)) == 0)
            return 1U << kind;
    return 0;
}

bool rs_lesson_is_about(const rs_lesson *lesson, const rs_finding_row *finding)
{
    return lesson->flaws == 0 || (lesson->flaws & bit_of(finding));
}

static bool find_flaw(rs_answer_key *key, const rs_lesson *lesson, const rs_study *study, rs_error *error)
{
    key->findings = rs_report_ask(study, "findings", "", UINT32_MAX, error);
    if (!key->findings)
        return false;
    const rs_table *findings = &key->findings->table;
    for (size_t row = 0; row < findings->row_count && !key->flaw.kind; row++) {
        rs_finding_row finding = rs_finding_row_at(findings, row);
        key->flaw = rs_lesson_is_about(lesson, &finding) ? finding : key->flaw;
    }
    return key->flaw.kind || lesson->flaws == 0 ||
           rs_fail_at(error, lesson->flaw_place, "`report` finds no such flaw in %s. Its costliest finding is %s",
                      lesson->trace.name, findings->row_count ? rs_finding_row_at(findings, 0).kind : "none");
}

static bool find_victims(rs_answer_key *key, const rs_study *study, rs_error *error)
{
    rs_answer *waits = rs_report_ask(study, "waits", "", UINT32_MAX, error);
    if (!waits)
        return false;
    double longest = 0;
    for (size_t row = 0; row < waits->table.row_count; row++)
        longest = fmax(longest, rs_table_get(&waits->table, row, "total_s").number);
    for (size_t row = 0; longest > 0 && row < waits->table.row_count; row++)
        if (rs_table_get(&waits->table, row, "total_s").number >= NEARLY_AS_LONG * longest)
            RS_ARRAY_PUSH(key->victims, (uint32_t)rs_table_get(&waits->table, row, "rank").integer);
    rs_answer_destroy(&waits);
    return true;
}

/* A finding about waiting begins with the work that is waited for, which looks healthy until somebody waits. */
static bool narrow_to_waiting(rs_finding_row *flaw, const rs_study *study, rs_error *error)
{
    if (!flaw->kind || !(bit_of(flaw) & WAITING_KINDS))
        return true;
    rs_study part = *study;
    rs_nanoseconds(flaw->from_s, &part.window.from);
    rs_nanoseconds(flaw->to_s, &part.window.to);
    rs_answer *activity = rs_report_ask(&part, "activity", "bins=100\n", UINT32_MAX, error);
    if (!activity)
        return false;
    const rs_table *bins = &activity->table;
    double most = 0;
    for (size_t row = 0; row < bins->row_count; row++)
        most = fmax(most, rs_table_get(bins, row, "waiting_s").number);
    bool begun = false;
    for (size_t row = 0; row < bins->row_count; row++) {
        if (rs_table_get(bins, row, "waiting_s").number <= HARDLY_ANY * most)
            continue;
        double start = rs_table_get(bins, row, "time_s").number;
        flaw->from_s = begun ? flaw->from_s : start;
        flaw->to_s = start + rs_table_get(bins, row, "duration_s").number;
        begun = true;
    }
    rs_answer_destroy(&activity);
    return true;
}

static bool check_question(const rs_answer_key *key, const rs_lesson_page *page, rs_error *error)
{
    bool has_answer = page->answer == RS_ANSWER_FLAW     ? key->choice < RS_DIAGNOSIS_CHOICES
                      : page->answer == RS_ANSWER_MOMENT ? key->flaw.kind != NULL
                                                         : rs_answer_key_ranks(key, page->answer).count > 0;
    return has_answer || rs_fail_at(error, page->stop.place,
                                    "the analysis of the trace has no answer to this question. "
                                    "Choose another `answer`, or another `flaw`");
}

bool rs_answer_key_find(rs_answer_key *key, const rs_lesson *lesson, const rs_study *study, rs_error *error)
{
    *key = (rs_answer_key){0};
    if (!find_flaw(key, lesson, study, error) || !narrow_to_waiting(&key->flaw, study, error) ||
        !find_victims(key, study, error))
        return false;
    rs_time tolerance = (study->window.to - study->window.from) / TOLERANCES_A_RUN;
    rs_nanoseconds(key->flaw.from_s, &key->moment.from);
    rs_nanoseconds(key->flaw.to_s, &key->moment.to);
    key->moment = (rs_window){key->moment.from - tolerance, key->moment.to + tolerance};
    while (key->flaw.kind && key->choice < RS_DIAGNOSIS_CHOICES &&
           !(rs_diagnosis_choices[key->choice].kinds & bit_of(&key->flaw)))
        key->choice++;
    for (const rs_lesson_page *page = lesson->pages.items; page < lesson->pages.items + lesson->pages.count; page++)
        if (page->kind == RS_LESSON_QUESTION && !check_question(key, page, error))
            return false;
    return true;
}

void rs_answer_key_release(rs_answer_key *key)
{
    rs_answer_destroy(&key->findings);
    RS_ARRAY_RELEASE(key->victims);
}

rs_rank_list rs_answer_key_ranks(const rs_answer_key *key, rs_sought_answer sought)
{
    if (sought == RS_ANSWER_VICTIM)
        return (rs_rank_list){key->victims.count, key->victims.items};
    return key->flaw.ranks ? *key->flaw.ranks : (rs_rank_list){0};
}

bool rs_answer_key_accepts(const rs_answer_key *key, rs_sought_answer sought, int64_t given)
{
    if (sought == RS_ANSWER_FLAW)
        return given == (int64_t)key->choice;
    if (sought == RS_ANSWER_MOMENT)
        return given >= key->moment.from && given <= key->moment.to;
    rs_rank_list ranks = rs_answer_key_ranks(key, sought);
    for (size_t index = 0; index < ranks.count; index++)
        if (ranks.items[index] == given)
            return true;
    return false;
}

rs_phrase rs_answer_key_phrase(const rs_answer_key *key, rs_sought_answer sought)
{
    rs_rank_list ranks = rs_answer_key_ranks(key, sought);
    if (sought != RS_ANSWER_FLAW)
        return sought == RS_ANSWER_MOMENT ? rs_finding_period(&key->flaw)
                                          : rs_finding_ranks(&(rs_finding_row){.ranks = &ranks});
    rs_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%s", rs_diagnosis_choices[key->choice].text);
    return phrase;
}

rs_phrase rs_lesson_gain(const rs_study *before, const rs_study *after)
{
    rs_time then = before->window.to - before->window.from;
    rs_time now = RS_MAX(after->window.to - after->window.from, 1);
    rs_phrase phrase;
    if (!rs_summary_complete(rs_source_summary(before->source)) &&
        rs_summary_complete(rs_source_summary(after->source)))
        snprintf(phrase.text, sizeof phrase.text, "The first run never ends. The fixed one takes %s.",
                 rs_label_time(now).text);
    else
        snprintf(phrase.text, sizeof phrase.text,
                 "The fixed run takes %.20s in place of %.20s: it is %.3g times as fast.", rs_label_time(now).text,
                 rs_label_time(then).text, (double)then / (double)now);
    return phrase;
}
