/* One student's way through a lesson in the window: the page, the answers so far, and what is heard. */
#pragma once

#include "app/lessons/answers.h"

struct rs_desk;

/* A lesson with its runs open, made on the thread that loads them. It must outlive the desk. */
typedef struct rs_course_work {
    rs_lesson *lesson;
    const rs_study *study;
    rs_study fixed; /* has no source unless the lesson names one */
    rs_answer_key key;
} rs_course_work;

bool rs_course_work_open(rs_course_work *work, const rs_study *study, rs_progress *progress, rs_error *error);
void rs_course_work_release(rs_course_work *work);

typedef struct rs_attempts {
    uint32_t misses;
    int64_t last;
    bool solved;
    bool peeked; /* at a picture that was to be hidden */
    bool told;   /* the student asked for the answer */
} rs_attempts;

typedef enum rs_hearing_turn { RS_HEARING_NEITHER, RS_HEARING_BEFORE, RS_HEARING_AFTER } rs_hearing_turn;

/* The zero value is no lesson. */
typedef struct rs_sitting {
    const rs_course_work *work;
    size_t page;
    size_t shown;          /* the page that the view was set for */
    rs_attempts *attempts; /* for each page */
    rs_hearing_turn hearing;
    bool hears_both; /* the fixed run follows by itself */
    bool leaves;
    rs_error trouble;
} rs_sitting;

void rs_sitting_begin(struct rs_desk *desk, const rs_course_work *work);
void rs_sitting_release(rs_sitting *sitting);

/* Call once a frame, outside a pass of the panels. True if the second run has changed. */
bool rs_sitting_advance(struct rs_desk *desk);

/* Whether that has something to do. */
bool rs_sitting_is_turning(const rs_sitting *sitting);

const rs_lesson_page *rs_sitting_page(const rs_sitting *sitting);

/* Whether the page is a question that is still open; and whether that hides the picture. */
bool rs_sitting_asks(const rs_sitting *sitting);
bool rs_sitting_is_blind(const rs_sitting *sitting);

/* The rank or the time that the student has picked in the scene. False if there is none. */
bool rs_sitting_picked(const struct rs_desk *desk, int64_t *picked);

void rs_sitting_answer(struct rs_desk *desk, int64_t given);
void rs_sitting_tell(struct rs_desk *desk);

/* Past the last page it leaves the lesson, and keeps the trace open. */
void rs_sitting_turn(rs_sitting *sitting, int pages);

/* On the page of the fix: plays one run from its start. */
void rs_sitting_hear(struct rs_desk *desk, rs_hearing_turn turn, bool both);

/* For the window's title: "step 2 of 6, missed". Empty without a lesson. */
rs_label rs_sitting_state(const rs_sitting *sitting);
