/* Leaves out what reading would assume, so that the file is as short as one written by hand. */
#include <string.h>

#include "base/user_file.h"
#include "scenes/tour/notation.h"
#include "scenes/tour/selection.h"

void rs_prose_write(FILE *stream, const char *key, const char *text)
{
    if (!*text)
        return;
    bool bare = !strchr("\"' ", *text) && !strchr("\\ ", text[strlen(text) - 1]);
    const char *quote = bare ? "" : strchr(text, '"') ? "'" : "\"";
    fprintf(stream, "%s = %s", key, quote);
    for (; *text; text++) {
        /* The files have no escapes, so a text with both kinds of quote gets a look-alike. */
        if (*text == *quote)
            fputs("’", stream);
        else
            fputc(*text, stream);
    }
    fprintf(stream, "%s\n", quote);
}

/* A stop that shows all of the trace, or all of its ranks, says nothing, and so shows all of any other. */
static void write_extent(FILE *stream, const rs_view *view, const rs_tour_ground *ground)
{
    const rs_summary *summary = rs_source_summary(ground->source);
    if (view->window.from > 0 || view->window.to < summary->duration)
        fprintf(stream, "from = %s\nto = %s\n", rs_label_moment(view->window.from).text,
                rs_label_moment(view->window.to).text);
    if (rs_view_positions(view).count < (ground->ranks->ranking ? ground->ranks->count : summary->rank_count))
        fprintf(stream, "ranks = %s\n", rs_label_shown_ranks(view, ground->ranks).text);
}

static void write_playback(FILE *stream, const rs_playback *playback)
{
    fprintf(stream, "at = %s\nspeed = %s\n", rs_label_moment(playback->playhead).text,
            rs_label_exact(playback->speed).text);
    if (playback->playing)
        fprintf(stream, "play = %s\n", playback->backward ? "backward" : "yes");
    if (playback->loop)
        fputs("loop = yes\n", stream);
}

static void write_word(FILE *stream, const rs_spelt *word, rs_arena *texts)
{
    const char *value = !word->value ? "yes" : word->any_bytes ? rs_value_escaped(texts, word->value) : word->value;
    const char *quote = !strpbrk(value, ";#") ? "" : strchr(value, '"') ? "'" : "\"";
    fprintf(stream, "%s = %s%s%s\n", word->key, quote, value, quote);
}

void rs_stop_write(FILE *stream, const rs_stop *stop, const rs_tour_ground *ground)
{
    const rs_view *view = &stop->view;
    fprintf(stream, "[%s]\n", RS_STOP_HEADING);
    rs_prose_write(stream, "title", stop->title);
    rs_prose_write(stream, "caption", stop->caption);
    if (stop->seconds > 0)
        fprintf(stream, "seconds = %.9g\n", stop->seconds);
    if (stop->travel > 0)
        fprintf(stream, "travel = %.9g\n", stop->travel);
    if (stop->still)
        fputs("drift = no\n", stream);
    fprintf(stream, "scene = %s\n", view->scene->name);
    write_extent(stream, view, ground);
    write_playback(stream, &view->playback);
    rs_spelling spelling = rs_spelling_of(view, ground);
    for (size_t index = 0; index < spelling.words.count; index++)
        write_word(stream, &spelling.words.items[index], &spelling.texts);
    rs_spelling_release(&spelling);
}
