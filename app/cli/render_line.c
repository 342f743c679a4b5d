#include "app/cli/render_line.h"

#include <string.h>

#include "scenes/charts/draft.h"
#include "scenes/pair.h"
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
static rs_view pruned(const rs_view *whole, const rs_rank_set *ranks)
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
    if (scene->chart) {
        rs_board_open(&view.board, scene);
        rs_board_set(&view.board, scene, "run", "");
    }
    keep_members(view.order.pins, &view.order.pin_count, ranks);
    keep_members(view.expanded.ranks, &view.expanded.count, ranks);
    return view;
}

/* For one of two runs alone, beyond which the view may reach. */
static rs_view kept_within(rs_view view, const rs_study *study)
{
    view.bounds = study->window;
    view.window = (rs_window){RS_MAX(view.window.from, view.bounds.from), RS_MIN(view.window.to, view.bounds.to)};
    if (view.window.from >= view.window.to)
        view.window = view.bounds;
    rs_view_seek(&view, view.playback.playhead);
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

/* Where the second run starts sooner, a time on the first's clock can be negative. */
static const char *time_text(rs_spelling *spelling, rs_time time)
{
    return rs_arena_format(&spelling->texts, "%s%s", time < 0 ? "-" : "", rs_label_moment(llabs(time)).text);
}

static void spell_times(rs_spelling *spelling, const char *key, rs_window times)
{
    rs_spelling_add(spelling, key, "%s,%s", time_text(spelling, times.from), time_text(spelling, times.to));
}

static void spell_sight(rs_spelling *spelling, const rs_study *study, const rs_view *view, const rs_rank_set *ranks)
{
    if (!view->scene->chart)
        rs_spelling_add(spelling, "scene", "%s", view->scene->name);
    if (view->window.from > view->bounds.from || view->window.to < view->bounds.to)
        spell_times(spelling, "zoom", view->window);
    if (rs_view_positions(view).count < ranks->count)
        rs_spelling_add(spelling, "zoom-ranks", "%s", rs_label_shown_ranks(view, ranks).text);
    if (view->playback.playhead != study->window.from)
        rs_spelling_add(spelling, "at", "%s", time_text(spelling, view->playback.playhead));
    rs_window measured = {
        RS_MAX(view->measured.from, RS_MIN(view->bounds.from, 0)),
        RS_MIN(view->measured.to, RS_MAX(view->bounds.to, rs_source_summary(study->source)->duration))};
    if (measured.from < measured.to)
        spell_times(spelling, "measure", measured);
    if (rs_theme_base(view->theme) == RS_THEME_LIGHT)
        rs_spelling_add(spelling, "theme", "light");
    const char *colors = rs_colors_text(&spelling->texts, view->theme);
    for (uint32_t index = 0; index < view->dyes.count; index++)
        colors = rs_arena_format(&spelling->texts, "%s%s%s", colors, *colors ? "," : "",
                                 rs_dye_text(&spelling->texts, &view->dyes.items[index]));
    if (*colors)
        rs_spelling_add(spelling, "colors", "%s", colors);
}

static void spell_alignment(rs_spelling *spelling, const rs_study *first, const rs_study *second, rs_time shift)
{
    if (shift != second->window.from - first->window.from)
        rs_spelling_add(spelling, "align", "%s,%s", rs_label_moment(RS_MAX(-shift, 0)).text,
                        rs_label_moment(RS_MAX(shift, 0)).text);
}

static void spell_second_selection(rs_spelling *spelling, const rs_study *second, const rs_view *view)
{
    rs_view lower = rs_pair_second_view(&(rs_pair){.second.ranks = &second->ranks}, view);
    size_t first = spelling->words.count;
    rs_selection_spell(spelling, &lower, &(rs_tour_ground){second->source, &second->ranks});
    for (rs_spelt *word = spelling->words.items + first; word < spelling->words.items + spelling->words.count; word++)
        word->key = rs_arena_format(&spelling->texts, "%s-second", word->key);
}

/* The value, with the full path of the file that it has from `start` to `end`. */
static const char *with_full_path(rs_arena *texts, const char *value, const char *start, const char *end)
{
    char *path = realpath(rs_arena_text(texts, start, (size_t)(end - start)), NULL);
    const char *whole = path ? rs_arena_format(texts, "%.*s%s%s", (int)(start - value), value, path, end) : value;
    free(path);
    return whole;
}

/* As in "-mine.ini:late@1s..2s". Built-in metrics and shipped pipelines have plain names. */
static const char *with_full_metric(rs_arena *texts, const char *value)
{
    const char *start = value + (*value == '-');
    const char *end = start + strcspn(start, ":@");
    return start + strcspn(start, "./") < end ? with_full_path(texts, value, start, end) : value;
}

static bool takes_metric(const char *key)
{
    for (rs_channel channel = 0; channel < RS_CHANNEL_COUNT; channel++)
        if (strcmp(key, rs_channel_name(channel)) == 0)
            return true;
    return strcmp(key, "sort") == 0;
}

/* So that the line works in any folder. */
static void complete_paths(rs_spelling *spelling, const rs_view *view)
{
    static const char FILE_SETTING[] = "file=";
    for (size_t index = 0; index < spelling->words.count; index++) {
        rs_spelt *word = &spelling->words.items[index];
        if (takes_metric(word->key))
            word->value = with_full_metric(&spelling->texts, word->value);
        else if (strcmp(word->key, "set") == 0 && strncmp(word->value, FILE_SETTING, strlen(FILE_SETTING)) == 0 &&
                 !rs_draft_is_shipped(&view->board))
            word->value = with_full_path(&spelling->texts, word->value, word->value + strlen(FILE_SETTING),
                                         strchr(word->value, '\0'));
    }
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
    rs_view drawn = second ? pruned(view, ranks) : kept_within(pruned(view, ranks), study);
    drawn.split &= !second;
    rs_spelling sight = {0};
    spell_study(&sight, arguments, drawn.widened);
    spell_sight(&sight, study, &drawn, ranks);
    if (second) {
        spell_alignment(&sight, study, second, view->pairing.shift);
        spell_second_selection(&sight, second, &drawn);
    }
    drawn.measured = (rs_window){0};
    rs_spelling looks = rs_spelling_of(&drawn, &(rs_tour_ground){study->source, ranks});
    complete_paths(&looks, &drawn);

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

char *rs_command_line(const char *command, const rs_study *study, const rs_spelling *options)
{
    line text = {0};
    put_text(&text, "rankscape");
    put_word(&text, command);
    put_path(&text, study);
    put_options(&text, options);
    RS_ARRAY_PUSH(text, '\0');
    return text.items;
}
