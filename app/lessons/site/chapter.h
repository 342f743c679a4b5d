/* A lesson that is ready to become a page: its runs are open, and all that it names has been read. */
#pragma once

#include "app/lessons/sitting.h"
#include "app/listening/listening.h"
#include "base/file.h"

/* What holds for all pages. */
typedef struct rs_site_manner {
    rs_listening listening;
    bool films; /* otherwise a step that plays gets a picture and a sound */
} rs_site_manner;

typedef struct rs_chapter {
    const rs_site_manner *manner;
    const char *slug;   /* letters, digits, - and _ only */
    const char *folder; /* of its page and its media */
    rs_study study;
    rs_course_work work; /* its lesson is only lent */
    rs_tour stops;       /* one for each step */
    rs_mapping *sources; /* as the lesson lists them, and then the solution */
    rs_arena texts;
} rs_chapter;

/* Finds every mistake of the lesson, and writes nothing. The chapter must stay in place. Release it either way. */
bool rs_chapter_open(rs_chapter *chapter, rs_lesson *lesson, rs_error *error);
void rs_chapter_release(rs_chapter *chapter);

/* One step, while it is written. */
typedef struct rs_site_step {
    FILE *page;
    rs_chapter *chapter;
    size_t number; /* from 1 */
    const rs_lesson_page *words;
    rs_stop stop;
    bool shared; /* on a wide screen its scene and its charts stand side by side */
} rs_site_step;
