/* A lesson file, read and checked as far as that takes no trace. docs/lessons.md describes the format. */
#pragma once

#include "base/assets.h"
#include "reduce/findings/kinds.h"
#include "scenes/tour/file.h"

#define RS_LESSON_FOLDER "lessons"

enum { RS_LESSON_VERSION = 1, RS_SKETCH_ROWS = 5 };

typedef enum rs_page_kind { RS_LESSON_STOP, RS_LESSON_QUESTION, RS_LESSON_FIX, RS_LESSON_TASK } rs_page_kind;

typedef enum rs_sought_answer {
    RS_ANSWER_CULPRIT,
    RS_ANSWER_VICTIM,
    RS_ANSWER_MOMENT,
    RS_ANSWER_FLAW
} rs_sought_answer;

typedef RS_ARRAY(const char *) rs_text_list;

/* One step. Here and below, a text that the file does not give is empty. All are printable UTF-8. */
typedef struct rs_lesson_page {
    rs_page_kind kind;
    const char *title;
    const char *caption;
    rs_stanza stop; /* what it shows */
    rs_sought_answer answer;
    rs_text_list hints;
    const char *explanation;
    bool by_ear;
    bool is_last_question; /* so the report's words give nothing away */
    bool discreet;         /* it is a question, or one about the rank at fault is still to come */
} rs_lesson_page;

/* A file that a lesson names. */
typedef struct rs_lesson_file {
    const char *name; /* without its folder; null if the lesson names none */
    const char *path; /* null if it is built in */
    const rs_asset *asset;
    rs_file_line place;
} rs_lesson_file;

/* The lines of a program's output that begin with this must be the same after a fix. */
#define RS_RESULT_WORD "Result"

typedef struct rs_lesson_result {
    uint32_t ranks;
    const char *line;
} rs_lesson_result;

typedef struct rs_lesson {
    rs_settings file;
    const char *name;   /* that of a built-in lesson, or the stem of its file */
    const char *handle; /* what `learn` takes for it in any folder */
    const char *title;
    const char *summary;
    const char *task;
    rs_text_list sketch;
    unsigned flaws; /* a bit for each rs_finding_kind. None only in a quiz, whose run may be healthy */
    rs_file_line flaw_place;
    rs_lesson_file trace;
    rs_lesson_file fixed;
    RS_ARRAY(rs_lesson_file) sources; /* the program first */
    rs_lesson_file solution;
    RS_ARRAY(rs_lesson_result) results; /* for a program that cannot print them before it is fixed */
    const char *machine;                /* a name or a path; null unless the flaw needs simulation */
    uint32_t ranks;
    RS_ARRAY(rs_lesson_page) pages; /* at least one */
} rs_lesson;

/* `name` is that of a built-in lesson, or a path. rs_settings_built_in lists the first kind, in the order of the
 * course. */
rs_lesson *rs_lesson_open(const char *name, rs_error *error);

/* From a text, as if it were a file of that name. It needs no `flaw`. */
rs_lesson *rs_lesson_parse(const char *name, const char *text, rs_error *error);
void rs_lesson_destroy(rs_lesson **lesson);

/* A path to open the file by. One that is built in is first written to the cache's folder. It lasts as long as the
 * lesson. */
const char *rs_lesson_locate(rs_lesson *lesson, const rs_lesson_file *file, rs_error *error);

/* The path of such a file in the cache's folder, which it makes; and the same once the asset is there. */
const char *rs_lesson_place(const char *name, rs_arena *texts, rs_error *error);
const char *rs_asset_unpack(const rs_asset *asset, rs_arena *texts, rs_error *error);

/* Adds what the page shows to the tour, with a lesson's defaults. For a fix or a task that is the whole run. */
bool rs_lesson_stop_read(rs_tour *tour, const rs_lesson_page *page, const rs_tour_ground *ground, rs_error *error);
