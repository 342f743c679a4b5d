#include "app/listening/programme.h"

#include <math.h>
#include <string.h>

#include "audio/hang.h"
#include "audio/legend.h"

static const double RUN_GAP_S = 1;
static const double LEGEND_GAP_S = 0.5;
static const double LEGEND_STEP_S = 0.05;

/* A run that is shorter still would be lost between its fades. */
static const double SHORTEST_PIECE_S = 0.1;

static void append(rs_programme *programme, rs_piece piece)
{
    if (programme->count == 0)
        piece.gap_s = 0;
    piece.start_s = programme->seconds + piece.gap_s;
    programme->seconds = piece.start_s + piece.seconds;
    programme->pieces[programme->count++] = piece;
}

static rs_time length_of(rs_window window)
{
    return RS_MAX(window.to - window.from, 1);
}

rs_programme rs_programme_of_runs(const rs_study *studies, size_t count, const rs_listening *listening)
{
    double seconds = rs_listening_seconds(listening);
    rs_piece pieces[RS_PROGRAMME_RUN_LIMIT];
    rs_time longest = 1;
    for (size_t index = 0; index < count; index++) {
        const rs_study *study = &studies[index];
        rs_window window = rs_hang_make_room(study->source, &study->ranks, study->window, seconds);
        pieces[index] = (rs_piece){study, .window = window, .gap_s = RUN_GAP_S};
        longest = RS_MAX(longest, length_of(window));
    }
    rs_programme programme = {0};
    for (size_t index = 0; index < count; index++) {
        double share = (double)length_of(pieces[index].window) / (double)longest;
        pieces[index].seconds = fmax(share * seconds, SHORTEST_PIECE_S);
        append(&programme, pieces[index]);
    }
    return programme;
}

rs_programme rs_programme_of_legend(rs_sound_choice choice)
{
    rs_sound_map map = rs_sound_chosen(choice);
    rs_programme programme = {0};
    for (uint32_t stream = 0; stream < map.stream_count; stream++)
        append(&programme,
               (rs_piece){.stream = stream, .gap_s = LEGEND_GAP_S, .seconds = rs_legend_seconds(&map.streams[stream])});
    return programme;
}

static void announce_legend(const rs_piece *piece, const rs_stream *stream, rs_captions *captions)
{
    const char *last = "";
    for (unsigned step = 0; step * LEGEND_STEP_S < piece->seconds; step++) {
        const char *text = rs_legend_caption(stream, step * LEGEND_STEP_S);
        if (!text || strcmp(text, last) == 0)
            continue;
        rs_caption caption = {"legend", piece->start_s + step * LEGEND_STEP_S, .time = RS_CAPTION_NO_TIME};
        rs_captions_add(captions, caption, "%s: %s", stream->name, text);
        last = text;
    }
}

void rs_programme_announce(const rs_programme *programme, size_t piece, rs_sound_choice choice, rs_captions *captions)
{
    const rs_piece *own = &programme->pieces[piece];
    if (piece == 0 && own->study && *own->study->filter)
        rs_captions_add(captions, (rs_caption){"filter", own->start_s, .time = RS_CAPTION_NO_TIME},
                        "Only what passes the filter counts: %s", rs_terms_on_a_line(own->study->filter).text);
    if (!own->study) {
        announce_legend(own, &rs_sound_chosen(choice).streams[own->stream], captions);
    } else if (programme->count > 1) {
        rs_caption caption = {"run", own->start_s, .time = RS_CAPTION_NO_TIME};
        rs_captions_add(captions, caption, "%s run, %s in %.1f s: %s", piece == 0 ? "First" : "Second",
                        rs_label_time(length_of(own->study->window)).text, own->seconds, own->study->path);
    }
}

rs_time rs_piece_time(const rs_piece *piece, double seconds)
{
    rs_window window = piece->window;
    return window.from + llround(RS_CLAMP(seconds / piece->seconds, 0, 1) * (double)(window.to - window.from));
}
