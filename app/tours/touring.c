#include "app/tours/touring.h"

#include "app/tours/guide.h"

const rs_option rs_touring_options[] = {
    {"tour", 0, "[FILE]", "play a tour with captions: that of the file, or else one of the findings"},
    {0},
};

bool rs_touring_read(rs_touring *touring, const rs_arguments *arguments, rs_error *error)
{
    const char *path = rs_arguments_text(arguments, "tour");
    *touring = (rs_touring){.wanted = rs_arguments_has(arguments, "tour")};
    return !path || (rs_settings_read(&touring->file, path, error) && rs_tour_check(&touring->file, error));
}

static rs_answer *ask_module(const rs_study *study, rs_window window, const char *module, const char *option,
                             rs_progress *progress, rs_error *error)
{
    rs_query query = {.kind = RS_QUERY_MODULE, .window = window, .ranks = &study->ranks, .limit = UINT32_MAX};
    snprintf(query.module, sizeof query.module, "%s", module);
    snprintf(query.option, sizeof query.option, "%s", option);
    return rs_source_ask(study->source, &query, progress, error);
}

bool rs_touring_make(rs_touring *touring, const rs_study *study, const rs_view *first, rs_progress *progress,
                     rs_tour *tour, rs_error *error)
{
    rs_tour_ground ground = {study->source, &study->ranks, *first, &touring->bindings};
    if (touring->file.sections.count > 0)
        return rs_tour_read(tour, &touring->file, &ground, error);
    rs_answer *efficiency = ask_module(study, first->bounds, "efficiency", RS_WITHOUT_REPLAY, progress, error);
    rs_answer *findings = efficiency ? ask_module(study, first->bounds, "findings", "", progress, error) : NULL;
    bool made = findings != NULL;
    if (made)
        rs_guide_make(tour, &ground, &efficiency->table, &findings->table);
    rs_answer_destroy(&efficiency);
    rs_answer_destroy(&findings);
    return made;
}

void rs_touring_release(rs_touring *touring)
{
    rs_settings_release(&touring->file);
    rs_arena_release(&touring->bindings);
}
