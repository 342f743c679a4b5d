#include "app/cli/render_line.h"

#include <string.h>

#include "scenes/tour/notation.h"
#include "scenes/tour/selection.h"
#include "scenes/tour/spelling.h"

typedef RS_ARRAY(char) line;

static void put(line *text, const char *bytes, size_t count)
{
    for (size_t index = 0; index < count; index++)
        RS_ARRAY_PUSH(*text, bytes[index]);
}

static void put_text(line *text, const char *words)
{
    put(text, words, strlen(words));
}

/* What a terminal would act on when it is pasted goes in $'…', which bash, zsh and ksh read. Fish reads a backslash
 * even between single quotes, so that is kept out of them, as is the quote itself. */
static void put_quoted(line *text, const char *word)
{
    put_text(text, "'");
    while (*word) {
        const char *start = word;
        bool unsafe = rs_text_is_unsafe(rs_text_next(&word));
        for (; start < word; start++) {
            const char *format = unsafe ? "'$'\\%03o''" : strchr("'\\", *start) ? "'\\%c'" : "%c";
            char piece[sizeof "'$'\\000''"];
            snprintf(piece, sizeof piece, format, (unsigned char)*start);
            put_text(text, piece);
        }
    }
    put_text(text, "'");
}

static void put_word(line *text, const char *word)
{
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@%=";
    put_text(text, " ");
    if (*word && *word != '=' && !word[strspn(word, PLAIN)])
        put_text(text, word);
    else
        put_quoted(text, word);
}

static void put_options(line *text, const rs_spelling *spelling)
{
    for (size_t index = 0; index < spelling->words.count; index++) {
        const rs_spelt *option = &spelling->words.items[index];
        put_text(text, " --");
        put_text(text, option->key);
        if (option->value)
            put_word(text, option->value);
    }
}

static void keep_members(uint32_t *list, uint32_t *count, const rs_rank_set *ranks)
{
    uint32_t kept = 0;
    for (uint32_t index = 0; index < *count; index++)
        if (rs_rank_set_position(ranks, list[index]) != RS_NONE)
            list[kept++] = list[index];
    *count = kept;
}

/* The window keeps what only other scenes use, and `render` refuses that. */
static rs_view pruned(const rs_view *whole, const rs_study *study, const rs_rank_set *ranks)
{
    rs_view view = *whole;
    const rs_scene *scene = view.scene;
    view.split &= scene->spatial;
    if (scene != &rs_scene_timeline && !view.split) {
        view.expanded = (rs_expansion){0};
        view.measured = (rs_window){0};
    }
    if (scene != &rs_scene_topology)
        view.arrangement = (rs_arrangement){0};
    for (rs_channel channel = 0; channel < RS_CHANNEL_COUNT; channel++)
        view.bound[channel] = scene->channels & 1U << channel ? view.bound[channel] : NULL;
    view.shows_path &= !scene->chart;
    view.board.count = 0;
    if (scene->chart)
        rs_board_open(&view.board, scene);
    keep_members(view.order.pins, &view.order.pin_count, ranks);
    keep_members(view.expanded.ranks, &view.expanded.count, ranks);

    /* Beside a second run, the view reaches beyond this one. */
    view.bounds = study->window;
    view.window = (rs_window){RS_MAX(view.window.from, view.bounds.from), RS_MIN(view.window.to, view.bounds.to)};
    if (view.window.from >= view.window.to)
        view.window = view.bounds;
    rs_view_seek(&view, view.playback.playhead);
    if (view.measured.from < 0 || view.measured.to > rs_source_summary(study->source)->duration)
        view.measured = (rs_window){0};
    return view;
}

static void spell_study(rs_spelling *spelling, const rs_arguments *arguments, bool widened)
{
    for (const rs_option *option = rs_study_options; option->name; option++) {
        bool lapsed = widened && strcmp(option->name, "ranks") == 0;
        if (rs_arguments_has(arguments, option->name) && !lapsed)
            RS_ARRAY_PUSH(spelling->words, (rs_spelt){option->name, rs_arguments_text(arguments, option->name)});
    }
}

static void spell_sight(rs_spelling *spelling, const rs_view *view, const rs_rank_set *ranks)
{
    if (!view->scene->chart)
        rs_spelling_add(spelling, "scene", "%s", view->scene->name);
    if (view->window.from > view->bounds.from || view->window.to < view->bounds.to)
        rs_spelling_add(spelling, "zoom", "%s,%s", rs_label_moment(view->window.from).text,
                        rs_label_moment(view->window.to).text);
    if (rs_view_positions(view).count < ranks->count)
        rs_spelling_add(spelling, "zoom-ranks", "%s", rs_label_shown_ranks(view, ranks).text);
    if (view->playback.playhead != view->bounds.from)
        rs_spelling_add(spelling, "at", "%s", rs_label_moment(view->playback.playhead).text);
    if (rs_theme_base(view->theme) == RS_THEME_LIGHT)
        rs_spelling_add(spelling, "theme", "light");
    const char *colors = rs_colors_text(&spelling->texts, view->theme);
    if (*colors)
        rs_spelling_add(spelling, "colors", "%s", colors);
}

static void spell_alignment(rs_spelling *spelling, const rs_study *first, const rs_study *second, rs_time shift)
{
    if (shift != second->window.from - first->window.from)
        rs_spelling_add(spelling, "align", "%s,%s", rs_label_moment(RS_MAX(-shift, 0)).text,
                        rs_label_moment(RS_MAX(shift, 0)).text);
}

static void put_path(line *text, const rs_study *study)
{
    char *path = realpath(study->path, NULL);
    put_word(text, path ? path : study->path);
    free(path);
}

char *rs_render_line(const rs_study *study, const rs_study *second, const rs_arguments *arguments, const rs_view *view,
                     const rs_rank_set *ranks)
{
    rs_view drawn = pruned(view, study, ranks);
    drawn.split &= !second;
    rs_spelling sight = {0};
    spell_study(&sight, arguments, drawn.widened);
    spell_sight(&sight, &drawn, ranks);
    if (second)
        spell_alignment(&sight, study, second, view->pairing.shift);
    rs_spelling looks = rs_spelling_of(&drawn, &(rs_tour_ground){study->source, ranks});

    line text = {0};
    put_text(&text, "rankscape render");
    put_path(&text, study);
    if (second)
        put_path(&text, second);
    put_options(&text, &sight);
    put_options(&text, &looks);
    put_text(&text, rs_arena_format(&sight.texts, " -o %s.png", drawn.scene->name));
    RS_ARRAY_PUSH(text, '\0');
    rs_spelling_release(&looks);
    rs_spelling_release(&sight);
    return text.items;
}
