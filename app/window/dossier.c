#include "app/window/dossier.h"

#include <string.h>

static bool holds(const rs_option *option, rs_dossier_options options)
{
    static const char *const lasting[] = {"map",          "solo",           "device",    "hearing",
                                          "memory",       "threads",        "time-unit", "no-clock-correction",
                                          "remote-shell", "remote-program", "stereo",    "xr"};
    if (options == RS_OPTIONS_ALL || options == RS_OPTIONS_SAME_TRACE)
        return options == RS_OPTIONS_ALL || (option != rs_touring_options && strcmp(option->name, "follow") != 0);
    for (size_t index = 0; index < RS_COUNT(lasting); index++)
        if (strcmp(option->name, lasting[index]) == 0)
            return true;
    return false;
}

static const char *copy_of(rs_arena *texts, const char *text)
{
    return text ? rs_arena_text(texts, text, strlen(text)) : NULL;
}

rs_dossier *rs_dossier_create(const rs_window_request *request, rs_dossier_options options, rs_error *error)
{
    rs_dossier *dossier = RS_NEW(rs_dossier, 1);
    for (size_t index = 0; index < request->arguments->given.count; index++)
        if (holds(request->arguments->given.items[index].option, options))
            RS_ARRAY_PUSH(dossier->arguments.given, request->arguments->given.items[index]);
    rs_lesson *lesson = request->lesson;
    const char *path = lesson ? rs_lesson_locate(lesson, &lesson->trace, error) : request->path;
    dossier->request = *request;
    dossier->request.path = copy_of(&dossier->texts, path);
    dossier->request.second_path = copy_of(&dossier->texts, request->second_path);
    dossier->request.arguments = &dossier->arguments;
    char *name = path ? rs_look_name(path) : NULL;
    dossier->loading = (rs_loading){&dossier->request, &dossier->settings, copy_of(&dossier->texts, name)};
    free(name);
    dossier->loading.course.lesson = lesson;
    if ((path || !lesson) && rs_window_settings_read(&dossier->settings, &dossier->request, error))
        return dossier;
    if (lesson && path && error->kind == RS_ERROR_FAILED)
        rs_error_locate(error, lesson->trace.place);
    rs_dossier_destroy(&dossier);
    return NULL;
}

void rs_dossier_destroy(rs_dossier **dossier)
{
    rs_dossier *self = *dossier;
    if (!self)
        return;
    rs_watch_destroy(&self->loading.watch);
    rs_course_work_release(&self->loading.course);
    rs_study_release(&self->loading.study);
    rs_study_release(&self->loading.second);
    rs_staging_release(&self->settings.staging);
    rs_touring_release(&self->settings.touring);
    rs_sound_choice_release(&self->settings.sound.choice);
    rs_machine_file_destroy(&self->settings.machine.file);
    rs_arguments_release(&self->arguments);
    rs_arena_release(&self->texts);
    free(self);
    *dossier = NULL;
}
