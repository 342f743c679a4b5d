#include "app/lessons/quiz.h"

#include <criterion/criterion.h>

#include "app/lessons/answers.h"
#include "base/map.h"
#include "tests/support/scratch.h"

enum { SEEDS = 40, PLANTED_KINDS = 5 };

/* The quiz's second page is written for the fault that was planted, and its answer comes from the analysis. */
Test(quiz, the_analysis_finds_what_was_planted)
{
    setenv("RANKSCAPE_CACHE", scratch_path("cache"), 1);
    uint64_t captions[RS_DIAGNOSIS_CHOICES] = {0};
    size_t kinds = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        rs_error error = {0};
        rs_study study;
        rs_answer_key key;
        rs_lesson *quiz = rs_quiz_create(seed, &error);
        cr_assert(
            quiz && rs_study_open(&study, quiz->trace.path, &(rs_arguments){0}, RS_STUDY_WORK_SUMMARY, NULL, &error) &&
                rs_answer_key_find(&key, quiz, &study, &error),
            "%s", error.message);
        uint64_t caption = rs_hash_text(0, quiz->pages.items[1].caption);
        cr_expect(!captions[key.choice] || captions[key.choice] == caption, "quiz %d", (int)seed);
        kinds += !captions[key.choice];
        captions[key.choice] = caption;
        rs_answer_key_release(&key);
        rs_study_release(&study);
        rs_lesson_destroy(&quiz);
    }
    cr_expect_eq(kinds, PLANTED_KINDS);
}
