#include "app/lessons/site/pages.h"

#include <string.h>

#include "app/lessons/site/steps.h"
#include "app/report/html.h"
#include "base/user_file.h"

typedef struct draft {
    FILE *page;
    char *bytes;
    size_t size;
} draft;

static bool begin_page(draft *self, const char *title, const char *folder, rs_error *error)
{
    self->page = open_memstream(&self->bytes, &self->size);
    if (!self->page)
        return rs_fail_errno(error, "cannot write %s/" RS_SITE_PAGE, folder);
    fputs("<!DOCTYPE html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n"
          "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
          "<link rel=icon href=\"data:,\">\n<title>",
          self->page);
    rs_html_text(self->page, title);
    fprintf(self->page, " · Rankscape</title>\n<style>\n%s%s</style>\n<script>\n%s</script>\n</head>\n<body><main>\n",
            rs_asset_find("report/page.css")->bytes, rs_asset_find("site/site.css")->bytes,
            rs_asset_find("site/site.js")->bytes);
    return true;
}

/* A page that is not `whole` is dropped. */
static bool end_page(draft *self, bool whole, const char *folder, rs_error *error)
{
    fputs("</main></body>\n</html>\n", self->page);
    char *path = rs_text_new("%s/" RS_SITE_PAGE, folder);
    if (fclose(self->page) != 0 && whole)
        whole = rs_fail_errno(error, "cannot write %s", path);
    bool written = whole && rs_user_file_write(path, self->bytes, self->size, error);
    free(path);
    free(self->bytes);
    return written;
}

static void write_lesson_header(FILE *page, const rs_lesson *lesson)
{
    fputs("<header class=lesson><div><a class=brand href=\"../" RS_SITE_PAGE "\">All lessons</a>", page);
    rs_html_element(page, "h1", lesson->title);
    fputs("</div><nav aria-label=Steps>", page);
    for (size_t index = 0; index < lesson->pages.count; index++) {
        fprintf(page, "<a href=\"#step-%zu\" title=\"", index + 1);
        rs_html_text(page, rs_site_step_title(&lesson->pages.items[index]));
        fprintf(page, "\">%zu</a>", index + 1);
    }
    fputs("</nav></header>\n", page);
}

static void write_turning(FILE *page, const rs_chapter *next)
{
    fputs("<nav class=turning aria-label=Onward><a class=\"button back scripted\">Back</a>"
          "<a class=\"button main next scripted\">Next</a>",
          page);
    if (next) {
        fprintf(page, "<a class=\"button main onward\" href=\"../%s/" RS_SITE_PAGE "\">Next: ", next->slug);
        rs_html_text(page, next->work.lesson->title);
    } else {
        fputs("<a class=\"button main onward\" href=\"../" RS_SITE_PAGE "\">All lessons", page);
    }
    fputs("</a></nav>\n", page);
}

bool rs_site_write_lesson(rs_chapter *chapter, const rs_chapter *next, rs_error *error)
{
    const rs_lesson *lesson = chapter->work.lesson;
    draft self = {0};
    if (!begin_page(&self, lesson->title, chapter->folder, error))
        return false;
    write_lesson_header(self.page, lesson);
    bool whole = true;
    for (size_t index = 0; index < lesson->pages.count && whole; index++)
        whole = rs_site_step_write(self.page, chapter, index, error);
    write_turning(self.page, next);
    return end_page(&self, whole, chapter->folder, error);
}

static void write_sketch(FILE *page, const rs_text_list *rows)
{
    fputs("<div class=sketch aria-hidden=true>", page);
    for (size_t row = 0; row < rows->count; row++) {
        fputs("<div>", page);
        for (const char *rest = rows->items[row]; *rest;) {
            size_t length = strspn(rest, *rest == '=' ? "=" : ".");
            fprintf(page, "<i class=%s style=\"flex:%zu\"></i>", *rest == '=' ? "computes" : "waits", length);
            rest += length;
        }
        fputs("</div>", page);
    }
    fputs("</div>", page);
}

static void write_card(FILE *page, const rs_chapter *chapter, size_t number)
{
    const rs_lesson *lesson = chapter->work.lesson;
    fprintf(page, "<li><a href=\"%s/" RS_SITE_PAGE "\">", chapter->slug);
    if (lesson->sketch.count > 0)
        write_sketch(page, &lesson->sketch);
    fprintf(page, "<p class=brand>Lesson %zu <span class=faint>· %zu step%s%s</span></p>", number, lesson->pages.count,
            rs_plural(lesson->pages.count),
            rs_source_summary(chapter->study.source)->facts.simulated ? " · simulated" : "");
    rs_html_element(page, "h2", lesson->title);
    rs_html_prose(page, "p class=faint", lesson->summary);
    fputs("</a></li>\n", page);
}

bool rs_site_write_index(const rs_chapter *chapters, size_t count, const char *folder, rs_error *error)
{
    draft self = {0};
    if (!begin_page(&self, "Lessons in parallel performance", folder, error))
        return false;
    fputs("<header class=course><p class=brand>Rankscape</p><h1>Lessons in parallel performance</h1>"
          "<p class=faint>Each lesson follows the run of an MPI program with one flaw. See it, hear it, and find what "
          "holds the ranks up. Headphones help.</p><p class=key><i class=computes></i>computing"
          "<i class=waits></i>waiting</p></header>\n<ol class=lessons>\n",
          self.page);
    for (size_t index = 0; index < count; index++)
        write_card(self.page, &chapters[index], index + 1);
    fputs("</ol><footer>Made by Rankscape " RS_VERSION ". On Linux, <code>rankscape learn</code> shows the lessons in "
          "a window, where you can zoom and turn every picture.</footer>\n",
          self.page);
    return end_page(&self, true, folder, error);
}
