#include "app/report/media.h"

#include "app/export/easel.h"
#include "app/export/png_file.h"
#include "app/listening/sound_file.h"
#include "app/report/framing.h"
#include "app/report/html.h"

/* Pixels. The page shows them at two thirds of that, so they are sharp on fine screens and on paper. */
enum { PICTURE_WIDTH = 1440, TERRAIN_HEIGHT = 810, TALLEST_TIMELINE = 690, TIMELINE_FRAME = 200, RANK_HEIGHT = 30 };
static const float PICTURE_SCALE = 1.5F;

/* The page's pictures share these bytes, a scene of the whole run counting as two of a finding. */
enum { PICTURE_BUDGET = 3 * RS_MIB, SCENE_SHARES = 2, WHOLE_SCENES = 2 };

typedef struct figure {
    rs_view view;
    uint32_t height;
    size_t shares;
    const char *caption;
} figure;

static uint32_t timeline_height(const rs_view *view)
{
    return RS_MIN(TIMELINE_FRAME + RANK_HEIGHT * RS_MAX(rs_view_positions(view).count, 6), TALLEST_TIMELINE);
}

static bool encode_themes(const rs_media *media, const figure *wanted, rs_png pictures[RS_THEME_BASES], rs_error *error)
{
    size_t all_shares = RS_THEME_BASES * (media->pictured_findings + (size_t)SCENE_SHARES * WHOLE_SCENES);
    rs_frame frame = {.width = PICTURE_WIDTH, .height = wanted->height, .scale = PICTURE_SCALE, .legend = true};
    rs_easel *easel = rs_easel_create(media->study, &frame, error);
    rs_view view = wanted->view;
    bool drawn = easel != NULL;
    for (view.theme = 0; view.theme < (rs_theme)RS_THEME_BASES && drawn; view.theme++) {
        rs_image image;
        drawn = rs_easel_draw(easel, &view, &image, error) &&
                rs_png_encode(&pictures[view.theme], &image, PICTURE_BUDGET * wanted->shares / all_shares, error);
    }
    rs_easel_destroy(&easel);
    return drawn;
}

static bool write_figure(const rs_media *media, const figure *wanted, rs_error *error)
{
    FILE *page = media->page;
    rs_png pictures[RS_THEME_BASES] = {0};
    bool drawn = encode_themes(media, wanted, pictures, error);
    if (drawn) {
        fputs("<figure><picture><source media=\"screen and (prefers-color-scheme:dark)\" srcset=\"", page);
        rs_html_data(page, "image/png", pictures[RS_THEME_DARK].bytes, pictures[RS_THEME_DARK].size);
        fprintf(page, "\"><img width=%d height=%u alt=\"%s\" src=\"", PICTURE_WIDTH, wanted->height,
                wanted->view.scene->title);
        rs_html_data(page, "image/png", pictures[RS_THEME_LIGHT].bytes, pictures[RS_THEME_LIGHT].size);
        fputs("\"></picture>", page);
        rs_html_element(page, "figcaption", wanted->caption);
        fputs("</figure>\n", page);
    }
    for (size_t theme = 0; theme < RS_THEME_BASES; theme++)
        free(pictures[theme].bytes);
    return drawn;
}

bool rs_media_write_finding(const rs_media *media, const rs_finding_row *finding, rs_error *error)
{
    const rs_study *study = media->study;
    rs_view view = rs_view_of(&rs_scene_timeline, study->window, study->ranks.count);
    rs_finding_frame(finding, study->source, &study->ranks, &view);
    rs_label outlined = {""};
    if (view.selection.kind != RS_PICK_NOTHING)
        snprintf(outlined.text, sizeof outlined.text, ", with rank %u outlined", view.selection.rank);
    char *caption = rs_text_new("%s of the run%s. Red is waiting.",
                                rs_label_time(view.window.to - view.window.from).text, outlined.text);
    bool written = write_figure(media, &(figure){view, timeline_height(&view), 1, caption}, error);
    free(caption);
    return written;
}

bool rs_media_write_scenes(const rs_media *media, rs_error *error)
{
    const rs_study *study = media->study;
    figure terrain = {rs_view_of(&rs_scene_terrain, study->window, study->ranks.count), TERRAIN_HEIGHT, SCENE_SHARES,
                      "The terrain rises where a rank keeps others waiting. A slow rank is a ridge, a single delay a "
                      "spike, and a balanced run lies flat."};
    rs_view flat = rs_view_of(&rs_scene_timeline, study->window, study->ranks.count);
    figure timeline = {flat, timeline_height(&flat), SCENE_SHARES,
                       "The timeline shows what each rank does. A rank that stays blue among red ones is the one that "
                       "they wait for."};
    return write_figure(media, &terrain, error) && write_figure(media, &timeline, error);
}

bool rs_media_write_sound(const rs_media *media, rs_error *error)
{
    FILE *page = media->page;
    rs_listening listening = {0};
    rs_sound_clip clip;
    if (!rs_sound_clip_make(&clip, media->study, &listening, error))
        return false;
    fputs("<figure class=sound><audio controls src=\"", page);
    rs_html_data(page, clip.media_type, clip.bytes, clip.size);
    fprintf(page,
            "\"></audio><figcaption>The sound of the run, in %.0f seconds. With headphones, the first rank is at the "
            "left and the "
            "last at the right. A healthy run is calm and steady. <dl>",
            rs_listening_seconds(&listening));
    rs_sound_map map = rs_sound_chosen(listening.choice);
    for (size_t index = 0; index < map.stream_count; index++) {
        rs_html_element(page, "dt", map.streams[index].name);
        rs_html_element(page, "dd", map.streams[index].caption);
    }
    fputs("</dl></figcaption></figure>\n", page);
    free(clip.bytes);
    return true;
}
