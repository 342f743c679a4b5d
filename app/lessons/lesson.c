#include "app/lessons/lesson.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/user_file.h"
#include "reduce/machines/machines.h"
#include "trace/store/cache.h"

enum { USUAL_RANKS = 4, MOST_RANKS = 1024 };

/* What make and a shell take as it is. */
static const char PLAIN_LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";

/* clang-format off */
static const rs_option TOP_KEYS[] = {
    {"version"}, {"title"}, {"summary"}, {"trace"}, {"flaw"}, {"fixed"}, {"source", .value = "FILE..."}, {"solution"},
    {"task"}, {"machine"}, {"ranks"}, {"sketch", .value = "ROW..."}, {"result", .value = "LINE..."}, {0},
};
static const rs_option QUESTION_KEYS[] = {{"answer"}, {"hint", .value = "TEXT..."}, {"explanation"}, {"by-ear"}, {0}};
static const rs_option FIX_KEYS[] = {{"title"}, {"caption"}, {"scene"}, {"hide"}, {0}};
/* clang-format on */

static const char *printable(rs_lesson *lesson, const char *text)
{
    char *safe = rs_text_safe(text);
    const char *kept = rs_arena_format(&lesson->file.texts, "%s", safe);
    free(safe);
    return kept;
}

static const char *prose_of(rs_lesson *lesson, const rs_stanza *section, const char *key)
{
    return rs_stanza_find(section, key) ? printable(lesson, rs_stanza_find(section, key)->prose) : "";
}

static bool is_built_in(const rs_lesson *lesson)
{
    return lesson->handle == lesson->name;
}

static const char *beside(rs_lesson *lesson, const char *path)
{
    const char *slash = *path == '/' ? NULL : strrchr(lesson->file.file, '/');
    return rs_arena_format(&lesson->file.texts, "%.*s%s", slash ? (int)(slash + 1 - lesson->file.file) : 0,
                           lesson->file.file, path);
}

/* An asset is named by its folder and its file. */
static const char *asset_name_of(const char *path)
{
    for (const char *slash = strchr(path, '/'); slash && strchr(slash + 1, '/'); slash = strchr(path, '/'))
        path = slash + 1;
    return path;
}

static bool read_file_name(rs_lesson *lesson, const rs_setting *setting, rs_lesson_file *file, rs_error *error)
{
    if (!setting)
        return true;
    const char *path = setting->value;
    *file = (rs_lesson_file){basename(path), .place = setting->place};
    if (is_built_in(lesson))
        file->asset = rs_asset_find(asset_name_of(path));
    else
        file->path = beside(lesson, path);
    return file->asset || (*path && file->path && access(file->path, R_OK) == 0) ||
           rs_fail_at(error, setting->place, "there is no file '%s' to read. Give its path from the lesson's folder",
                      path);
}

static bool read_source(rs_lesson *lesson, const rs_setting *setting, bool is_program, rs_lesson_file *file,
                        rs_error *error)
{
    if (!read_file_name(lesson, setting, file, error))
        return false;
    const char *name = file->name;
    const char *ending = strrchr(name, '.');
    if (!ending || ending == name || *name == '-' || name[strspn(name, PLAIN_LETTERS)])
        return rs_fail_at(error, setting->place,
                          "make cannot use the name '%s'. Use letters, digits and _, and an ending", name);
    return !is_program || strcmp(ending, ".c") == 0 ||
           rs_fail_at(error, setting->place, "the program is one C file, and '%s' does not end in .c", name);
}

static bool read_flaws(rs_lesson *lesson, const rs_setting *setting, rs_error *error)
{
    lesson->flaw_place = setting->place;
    char *rest = rs_arena_format(&lesson->file.texts, "%s", setting->value);
    for (const char *word; (word = strsep(&rest, ", \t"));) {
        rs_choice choice = {.nearest.typed = word};
        rs_finding_kind kind = 0;
        while (kind < RS_FINDING_KIND_COUNT && !rs_choice_offer(&choice, rs_finding_kind_name(kind)))
            kind++;
        if (*word && kind == RS_FINDING_KIND_COUNT)
            return rs_fail_choice(error, setting->place, &choice, "there is no kind of finding '%s'", word);
        lesson->flaws |= *word ? 1U << kind : 0;
    }
    return lesson->flaws || rs_fail_at(error, setting->place, "'flaw' takes a kind of finding, such as load-imbalance");
}

static bool read_machine(rs_lesson *lesson, const rs_setting *setting, rs_error *error)
{
    bool is_path = strpbrk(setting->value, "./");
    lesson->machine = is_path ? beside(lesson, setting->value) : setting->value;
    rs_machine_file *file = rs_machine_file_open(lesson->machine, error);
    bool read = file || rs_error_locate(error, setting->place);
    rs_machine_file_destroy(&file);
    return read;
}

/* "4: Result: 17" */
static bool read_result(rs_lesson *lesson, const rs_setting *setting, rs_error *error)
{
    char *rest;
    unsigned long ranks = strtoul(setting->value, &rest, 10);
    const char *line = *rest == ':' ? rest + 1 + strspn(rest + 1, " \t") : "";
    if (ranks < 1 || ranks > MOST_RANKS || strncmp(line, RS_RESULT_WORD, strlen(RS_RESULT_WORD)) != 0)
        return rs_fail_at(
            error, setting->place,
            "'result' takes a number of ranks and the line that is right for it, as in `4: " RS_RESULT_WORD ": 17`");
    RS_ARRAY_PUSH(lesson->results, (rs_lesson_result){(uint32_t)ranks, line});
    return true;
}

static bool read_top_setting(rs_lesson *lesson, const rs_setting *setting, rs_error *error)
{
    const char *key = setting->key;
    if (strcmp(key, "source") == 0) {
        RS_ARRAY_PUSH(lesson->sources, (rs_lesson_file){0});
        return read_source(lesson, setting, lesson->sources.count == 1,
                           &lesson->sources.items[lesson->sources.count - 1], error);
    }
    if (strcmp(key, "sketch") == 0) {
        RS_ARRAY_PUSH(lesson->sketch, setting->value);
        return (*setting->value && !setting->value[strspn(setting->value, "=.")] &&
                lesson->sketch.count <= RS_SKETCH_ROWS) ||
               rs_fail_at(error, setting->place, "a sketch has up to %d rows of = and .", RS_SKETCH_ROWS);
    }
    if (strcmp(key, "result") == 0)
        return read_result(lesson, setting, error);
    if (strcmp(key, "solution") == 0)
        return read_source(lesson, setting, true, &lesson->solution, error);
    if (strcmp(key, "flaw") == 0)
        return read_flaws(lesson, setting, error);
    return strcmp(key, "machine") != 0 || read_machine(lesson, setting, error);
}

static bool read_top(rs_lesson *lesson, bool needs_flaw, rs_error *error)
{
    const rs_stanza *top = &lesson->file.sections.items[0];
    uint64_t ranks = USUAL_RANKS;
    if (!rs_settings_version(&lesson->file, "lesson", RS_LESSON_VERSION, NULL, error) ||
        !rs_stanza_check(top, TOP_KEYS, error) || !rs_stanza_need(top, "title", error) ||
        !rs_stanza_need(top, "trace", error) || (needs_flaw && !rs_stanza_need(top, "flaw", error)) ||
        !rs_stanza_count(top, "ranks", 2, MOST_RANKS, &ranks, error) ||
        !read_file_name(lesson, rs_stanza_find(top, "trace"), &lesson->trace, error) ||
        !read_file_name(lesson, rs_stanza_find(top, "fixed"), &lesson->fixed, error))
        return false;
    lesson->ranks = (uint32_t)ranks;
    lesson->title = prose_of(lesson, top, "title");
    lesson->summary = prose_of(lesson, top, "summary");
    lesson->task = prose_of(lesson, top, "task");
    for (size_t index = 0; index < top->settings.count; index++)
        if (!read_top_setting(lesson, &top->settings.items[index], error))
            return false;
    return true;
}

static bool is_of_question(const char *key)
{
    for (const rs_option *option = QUESTION_KEYS; option->name; option++)
        if (strcmp(option->name, key) == 0)
            return true;
    return false;
}

/* A key that is neither a question's nor a stop's is left to the stop, unless it is nearly a question's. */
static bool is_mistyped_for_question(const char *key)
{
    rs_suggestion suggestion = {.typed = key};
    for (const rs_option *option = QUESTION_KEYS; option->name; option++)
        rs_suggestion_offer(&suggestion, option->name);
    return suggestion.best && !rs_stop_has_key(key);
}

static bool read_question(rs_lesson *lesson, const rs_stanza *own, rs_lesson_page *page, rs_error *error)
{
    unsigned answer = 0;
    unsigned by_ear = 0;
    if (!rs_stanza_check(own, QUESTION_KEYS, error) || !rs_stanza_need(own, "answer", error) ||
        !rs_stanza_word(own, "answer", "culprit|victim|moment|flaw", &answer, error) ||
        !rs_stanza_word(own, "by-ear", "no|yes", &by_ear, error))
        return false;
    page->answer = answer;
    page->by_ear = by_ear;
    page->explanation = prose_of(lesson, own, "explanation");
    for (size_t index = 0; index < own->settings.count; index++)
        if (strcmp(own->settings.items[index].key, "hint") == 0)
            RS_ARRAY_PUSH(page->hints, printable(lesson, own->settings.items[index].prose));
    if (by_ear && answer != RS_ANSWER_FLAW)
        return rs_fail_at(error, rs_stanza_find(own, "by-ear")->place,
                          "nothing can be picked in a hidden picture. Write `answer = flaw`, or leave out by-ear");
    return *page->caption ||
           rs_fail_at(error, own->place, "[question] asks nothing. Write the question as `caption = ...`");
}

static bool read_page(rs_lesson *lesson, const rs_stanza *section, rs_error *error)
{
    static const char *const headings[] = {
        [RS_LESSON_STOP] = "stop", [RS_LESSON_QUESTION] = "question", [RS_LESSON_FIX] = "fix"};
    rs_choice choice = {.nearest.typed = section->name};
    rs_page_kind kind = 0;
    while (kind < RS_COUNT(headings) && !rs_choice_offer(&choice, headings[kind]))
        kind++;
    if (kind == RS_COUNT(headings))
        return rs_fail_choice(error, section->place, &choice, "a lesson has no [%s]", section->name);
    RS_ARRAY_PUSH(lesson->pages, (rs_lesson_page){kind,
                                                  prose_of(lesson, section, "title"),
                                                  prose_of(lesson, section, "caption"),
                                                  {section->place, RS_STOP_HEADING},
                                                  .explanation = ""});
    rs_lesson_page *page = &lesson->pages.items[lesson->pages.count - 1];
    rs_stanza own = {section->place, section->name};
    for (size_t index = 0; index < section->settings.count; index++) {
        const rs_setting *setting = &section->settings.items[index];
        bool asks =
            kind == RS_LESSON_QUESTION && (is_of_question(setting->key) || is_mistyped_for_question(setting->key));
        RS_ARRAY_PUSH((asks ? &own : &page->stop)->settings, *setting);
    }
    bool read = kind != RS_LESSON_QUESTION || read_question(lesson, &own, page, error);
    RS_ARRAY_RELEASE(own.settings);
    if (kind == RS_LESSON_FIX && !lesson->fixed.name)
        return rs_fail_at(error, section->place,
                          "[fix] shows the fixed run. Name its trace above the first section, as `fixed = ...`");
    return read && (kind != RS_LESSON_FIX || rs_stanza_check(section, FIX_KEYS, error)) &&
           rs_stop_check(&page->stop, error);
}

/* After a fix, the picture stays. */
static void add_task(rs_lesson *lesson)
{
    rs_lesson_page task = {
        RS_LESSON_TASK, "Your turn", lesson->task, {lesson->flaw_place, RS_STOP_HEADING}, .explanation = ""};
    const rs_lesson_page *last = &lesson->pages.items[lesson->pages.count - 1];
    for (size_t index = 0; last->kind == RS_LESSON_FIX && index < last->stop.settings.count; index++)
        RS_ARRAY_PUSH(task.stop.settings, last->stop.settings.items[index]);
    RS_ARRAY_PUSH(lesson->pages, task);
}

static bool read_lesson(rs_lesson *lesson, bool needs_flaw, rs_error *error)
{
    if (!read_top(lesson, needs_flaw, error))
        return false;
    for (size_t index = 1; index < lesson->file.sections.count; index++)
        if (!read_page(lesson, &lesson->file.sections.items[index], error))
            return false;
    if (lesson->pages.count == 0)
        return rs_fail(error, "%s has no steps. Begin each with a line [stop], [question] or [fix]", lesson->file.file);
    bool awaits_culprit = false;
    bool awaits_question = false;
    for (size_t index = lesson->pages.count; index-- > 0;) {
        rs_lesson_page *page = &lesson->pages.items[index];
        awaits_culprit |= page->kind == RS_LESSON_QUESTION && page->answer == RS_ANSWER_CULPRIT;
        page->is_last_question = page->kind == RS_LESSON_QUESTION && !awaits_question;
        awaits_question |= page->is_last_question;
        page->discreet = awaits_culprit || page->kind == RS_LESSON_QUESTION;
    }
    if (*lesson->task)
        add_task(lesson);
    return true;
}

static bool name_lesson(rs_lesson *lesson, const char *name, rs_error *error)
{
    rs_choice choice = {.nearest.typed = name};
    lesson->name = lesson->handle = rs_arena_format(&lesson->file.texts, "%s", name);
    for (size_t index = 0; *rs_settings_built_in(RS_LESSON_FOLDER, index).text; index++)
        if (rs_choice_offer(&choice, rs_settings_built_in(RS_LESSON_FOLDER, index).text))
            return true;
    char *whole = realpath(name, NULL);
    if (!whole && !strpbrk(name, "./") && *choice.suggested)
        return rs_fail_usage(error, "there is no lesson '%s'. Did you mean '%s'?", name, choice.suggested);
    if (!whole && !strpbrk(name, "./"))
        return rs_fail_usage(error, "there is no lesson '%s'. `rankscape learn` lists them", name);
    lesson->handle = rs_arena_format(&lesson->file.texts, "%s", whole ? whole : name);
    const char *ending = strrchr(basename(name), '.');
    lesson->name = rs_arena_text(&lesson->file.texts, basename(name),
                                 ending ? (size_t)(ending - basename(name)) : strlen(basename(name)));
    free(whole);
    return true;
}

rs_lesson *rs_lesson_open(const char *name, rs_error *error)
{
    rs_lesson *lesson = RS_NEW(rs_lesson, 1);
    if (!name_lesson(lesson, name, error) || !rs_settings_open(&lesson->file, RS_LESSON_FOLDER, name, error) ||
        !read_lesson(lesson, true, error))
        rs_lesson_destroy(&lesson);
    return lesson;
}

rs_lesson *rs_lesson_parse(const char *name, const char *text, rs_error *error)
{
    rs_lesson *lesson = RS_NEW(rs_lesson, 1);
    lesson->name = rs_arena_format(&lesson->file.texts, "%s", basename(name));
    lesson->handle = "";
    if (!rs_settings_parse(&lesson->file, name, text, strlen(text), error) || !read_lesson(lesson, false, error))
        rs_lesson_destroy(&lesson);
    return lesson;
}

void rs_lesson_destroy(rs_lesson **lesson)
{
    rs_lesson *doomed = *lesson;
    if (!doomed)
        return;
    for (size_t index = 0; index < doomed->pages.count; index++) {
        RS_ARRAY_RELEASE(doomed->pages.items[index].stop.settings);
        RS_ARRAY_RELEASE(doomed->pages.items[index].hints);
    }
    RS_ARRAY_RELEASE(doomed->pages);
    RS_ARRAY_RELEASE(doomed->sources);
    RS_ARRAY_RELEASE(doomed->sketch);
    RS_ARRAY_RELEASE(doomed->results);
    rs_settings_release(&doomed->file);
    free(doomed);
    *lesson = NULL;
}

/* One that is there already keeps its time, and so its index. */
static bool unpack(const rs_asset *asset, const char *path, rs_error *error)
{
    rs_mapping there = {0};
    bool same = rs_mapping_open(&there, path, &(rs_error){0}) && there.size == asset->size && there.bytes &&
                memcmp(there.bytes, asset->bytes, asset->size) == 0;
    rs_mapping_release(&there);
    return same || rs_user_file_write(path, asset->bytes, asset->size, error);
}

const char *rs_lesson_place(const char *name, rs_arena *texts, rs_error *error)
{
    rs_cache cache = {0};
    const char *folder =
        rs_cache_locate(&cache, error) ? rs_arena_format(texts, "%s/" RS_LESSON_FOLDER, cache.folder) : NULL;
    rs_cache_release(&cache);
    return folder && rs_folder_create(folder, error) ? rs_arena_format(texts, "%s/%s", folder, name) : NULL;
}

const char *rs_asset_unpack(const rs_asset *asset, rs_arena *texts, rs_error *error)
{
    const char *path = rs_lesson_place(basename(asset->name), texts, error);
    return path && unpack(asset, path, error) ? path : NULL;
}

const char *rs_lesson_locate(rs_lesson *lesson, const rs_lesson_file *file, rs_error *error)
{
    return file->asset ? rs_asset_unpack(file->asset, &lesson->file.texts, error) : file->path;
}

bool rs_lesson_stop_read(rs_tour *tour, const rs_lesson_page *page, const rs_tour_ground *ground, rs_error *error)
{
    rs_stanza stop = {page->stop.place, page->stop.name};
    for (size_t index = 0; index < page->stop.settings.count; index++)
        RS_ARRAY_PUSH(stop.settings, page->stop.settings.items[index]);
    if (!rs_stanza_find(&stop, "seconds"))
        RS_ARRAY_PUSH(stop.settings, (rs_setting){stop.place, "seconds", "8"});
    if (!rs_stanza_find(&stop, "loop"))
        RS_ARRAY_PUSH(stop.settings, (rs_setting){stop.place, "loop", "yes"});
    bool read = rs_stop_read(tour, &stop, ground, error);
    if (read)
        tour->stops.items[tour->stops.count - 1].view.discreet = page->discreet;
    RS_ARRAY_RELEASE(stop.settings);
    return read;
}
