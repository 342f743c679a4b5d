/* What the analysis of a lesson's runs says: the answers to its questions, and the gain of its fix. */
#pragma once

#include "app/cli/study.h"
#include "app/lessons/lesson.h"
#include "app/report/finding.h"

/* What a student can choose for `answer = flaw`. */
typedef struct rs_diagnosis_choice {
    const char *text;
    unsigned kinds; /* a bit for each rs_finding_kind; none for a healthy run */
} rs_diagnosis_choice;

enum { RS_DIAGNOSIS_CHOICES = 7 };

extern const rs_diagnosis_choice rs_diagnosis_choices[RS_DIAGNOSIS_CHOICES];

typedef struct rs_answer_key {
    rs_answer *findings;
    rs_finding_row flaw; /* the costliest finding of the lesson's kinds; all zero for a healthy run in a quiz */
    RS_ARRAY(uint32_t) victims;
    rs_window moment; /* with its tolerance */
    size_t choice;    /* among rs_diagnosis_choices */
} rs_answer_key;

/* Fails with the lesson's file and line if its trace does not have the flaw, or a question has no answer in it.
 * Release it either way. */
bool rs_answer_key_find(rs_answer_key *key, const rs_lesson *lesson, const rs_study *study, rs_error *error);
void rs_answer_key_release(rs_answer_key *key);

/* The ranks that are right for RS_ANSWER_CULPRIT or RS_ANSWER_VICTIM. */
rs_rank_list rs_answer_key_ranks(const rs_answer_key *key, rs_sought_answer sought);

/* `given` is a rank, a time, or a place among rs_diagnosis_choices. */
bool rs_answer_key_accepts(const rs_answer_key *key, rs_sought_answer sought, int64_t given);

/* "rank 5", "1.204 s to 1.310 s", or a choice's text. */
rs_phrase rs_answer_key_phrase(const rs_answer_key *key, rs_sought_answer sought);

/* Whether the finding is of one of the lesson's kinds. */
bool rs_lesson_is_about(const rs_lesson *lesson, const rs_finding_row *finding);

/* "The fixed run takes 806 ms in place of 2.068 s: it is 2.57 times as fast." */
rs_phrase rs_lesson_gain(const rs_study *before, const rs_study *after);
