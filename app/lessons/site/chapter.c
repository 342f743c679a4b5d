#include "app/lessons/site/chapter.h"

#include "app/listening/notice.h"
#include "audio/tempo.h"

static bool open_runs(rs_chapter *chapter, rs_lesson *lesson, rs_error *error)
{
    const char *path = rs_lesson_locate(lesson, &lesson->trace, error);
    if (!path)
        return false;
    if (!rs_study_open(&chapter->study, path, &(rs_arguments){0}, RS_STUDY_WORK_SUMMARY, NULL, error))
        return rs_error_locate(error, lesson->trace.place);
    rs_sound_choice choice = chapter->manner->listening.choice;
    return rs_course_work_open(&chapter->work, &chapter->study, NULL, error) &&
           rs_notice_map(choice, &chapter->study, error) &&
           (!lesson->fixed.name || rs_supply_check(choice, chapter->work.fixed.source, error));
}

static bool read_stops(rs_chapter *chapter, const rs_lesson *lesson, rs_error *error)
{
    const rs_study *study = &chapter->study;
    rs_tour_ground ground = {study->source, &study->ranks,
                             rs_view_of(&rs_scene_timeline, study->window, study->ranks.count), &chapter->texts};
    ground.first.playback.speed = rs_tempo_default(study->source, &study->ranks, study->window);
    for (size_t index = 0; index < lesson->pages.count; index++)
        if (!rs_lesson_stop_read(&chapter->stops, &lesson->pages.items[index], &ground, error))
            return false;
    return true;
}

static bool read_sources(rs_chapter *chapter, rs_lesson *lesson, rs_error *error)
{
    chapter->sources = RS_NEW(rs_mapping, lesson->sources.count + 1);
    for (size_t index = 0; index < lesson->sources.count + (lesson->solution.name != NULL); index++) {
        const rs_lesson_file *file = index < lesson->sources.count ? &lesson->sources.items[index] : &lesson->solution;
        const char *path = rs_lesson_locate(lesson, file, error);
        if (!path || !rs_mapping_open(&chapter->sources[index], path, error))
            return rs_error_locate(error, file->place);
    }
    return true;
}

bool rs_chapter_open(rs_chapter *chapter, rs_lesson *lesson, rs_error *error)
{
    chapter->work.lesson = lesson;
    return read_sources(chapter, lesson, error) && open_runs(chapter, lesson, error) &&
           read_stops(chapter, lesson, error);
}

void rs_chapter_release(rs_chapter *chapter)
{
    for (size_t index = 0; chapter->sources && index <= chapter->work.lesson->sources.count; index++)
        rs_mapping_release(&chapter->sources[index]);
    free(chapter->sources);
    chapter->work.lesson = NULL;
    rs_course_work_release(&chapter->work);
    rs_tour_release(&chapter->stops);
    rs_study_release(&chapter->study);
    rs_arena_release(&chapter->texts);
    *chapter = (rs_chapter){0};
}
