#include "app/lessons/site.h"

#include <ctype.h>
#include <string.h>

#include "app/cli/say.h"
#include "app/export/mp4_file.h"
#include "app/lessons/site/figures.h"
#include "app/lessons/site/pages.h"
#include "app/listening/output.h"

typedef struct site {
    const char *folder;
    rs_site_manner manner;
    rs_chapter *chapters;
    size_t count;
    rs_arena texts;
} site;

static bool read_manner(rs_site_manner *manner, const rs_arguments *arguments, rs_error *error)
{
    static const char *const for_window[] = {"size", "full-screen", "projector", "mute", "settings"};
    for (size_t index = 0; index < RS_COUNT(for_window); index++)
        if (rs_arguments_has(arguments, for_window[index]))
            return rs_fail_usage(error, "--%s is for the window, and does nothing with --html. Leave it out",
                                 for_window[index]);
    return rs_sound_output_read(&manner->listening.output, arguments, false, error) &&
           rs_sound_choose(&manner->listening.choice, rs_arguments_text(arguments, "map"), NULL, error);
}

static bool is_taken(const site *self, size_t earlier, const char *slug)
{
    for (size_t index = 0; index < earlier; index++)
        if (strcmp(self->chapters[index].slug, slug) == 0)
            return true;
    return false;
}

/* A name of its own that is the same in an address and on any disk, and that cannot lead out of the folder. */
static const char *slug_of(site *self, size_t index, const char *name)
{
    char *plain = rs_arena_format(&self->texts, "%s", name);
    size_t length = 0;
    for (; *name; name++)
        if (isascii(*name) && (isalnum(*name) || *name == '_'))
            plain[length++] = (char)tolower(*name);
        else if (length > 0 && plain[length - 1] != '-')
            plain[length++] = '-';
    plain[length - (length > 0 && plain[length - 1] == '-')] = '\0';
    const char *stem = length > 0 ? plain : "lesson";
    const char *slug = stem;
    for (size_t number = 2; is_taken(self, index, slug); number++)
        slug = rs_arena_format(&self->texts, "%s-%zu", stem, number);
    return slug;
}

static bool open_chapters(site *self, rs_lesson *const *lessons, rs_error *error)
{
    for (size_t index = 0; index < self->count; index++) {
        const char *slug = slug_of(self, index, lessons[index]->name);
        self->chapters[index] =
            (rs_chapter){&self->manner, slug, rs_arena_format(&self->texts, "%s/%s", self->folder, slug)};
        if (!rs_chapter_open(&self->chapters[index], lessons[index], error))
            return false;
    }
    return rs_figures_check(&self->chapters[0].study, error);
}

static bool make_folders(site *self, rs_error *error)
{
    for (size_t index = 0; index <= self->count; index++) {
        const char *folder = index ? self->chapters[index - 1].folder : self->folder;
        if (!rs_folder_create(folder, error) ||
            !rs_output_check(rs_arena_format(&self->texts, "%s/" RS_SITE_PAGE, folder), error))
            return false;
    }
    return true;
}

static bool plays(const site *self)
{
    for (const rs_chapter *chapter = self->chapters; chapter < self->chapters + self->count; chapter++)
        for (size_t index = 0; index < chapter->stops.stops.count; index++)
            if (chapter->stops.stops.items[index].view.playback.playing)
                return true;
    return false;
}

static bool can_film(site *self)
{
    rs_error reason = {0};
    if (rs_mp4_check(rs_arena_format(&self->texts, "%s/*.mp4", self->folder), &reason))
        return true;
    rs_say("steps that play get a picture and a sound, but no video: %s", reason.message);
    return false;
}

static bool write_pages(site *self, rs_error *error)
{
    self->manner.films = plays(self) && can_film(self);
    for (size_t index = 0; index < self->count; index++) {
        rs_chapter *chapter = &self->chapters[index];
        rs_say("lesson %zu of %zu: %s", index + 1, self->count, chapter->work.lesson->title);
        if (!rs_site_write_lesson(chapter, index + 1 < self->count ? chapter + 1 : NULL, error))
            return false;
    }
    if (!rs_site_write_index(self->chapters, self->count, self->folder, error))
        return false;
    rs_text_print(stdout, rs_arena_format(&self->texts, "Open %s/" RS_SITE_PAGE " in a browser.", self->folder));
    puts(" To share the lessons, copy the whole folder.");
    return true;
}

bool rs_lesson_site_write(rs_lesson *const *lessons, size_t count, const char *folder, const rs_arguments *arguments,
                          rs_error *error)
{
    if (!*folder)
        return rs_fail_usage(error, "--html needs a folder, as in `rankscape learn --html lessons`");
    site self = {folder, .chapters = RS_NEW(rs_chapter, count), .count = count};
    bool written = read_manner(&self.manner, arguments, error) && open_chapters(&self, lessons, error) &&
                   make_folders(&self, error) && write_pages(&self, error);
    for (size_t index = 0; index < count; index++)
        rs_chapter_release(&self.chapters[index]);
    free(self.chapters);
    rs_sound_choice_release(&self.manner.listening.choice);
    rs_arena_release(&self.texts);
    return written;
}
