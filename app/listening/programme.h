/* What `listen` plays, piece by piece: one run, two in turn, or the legend of each stream. */
#pragma once

#include "app/cli/study.h"
#include "app/listening/caption.h"
#include "app/listening/listening.h"

enum { RS_PROGRAMME_RUN_LIMIT = 2 };

typedef struct rs_piece {
    const rs_study *study; /* null in a legend, */
    uint32_t stream;       /* which has a piece for each chosen stream */
    rs_window window;      /* the study's, with room for a hang to be heard */
    double gap_s;          /* of silence before it */
    double start_s;        /* from the start of the programme */
    double seconds;
} rs_piece;

typedef struct rs_programme {
    rs_piece pieces[RS_VOICE_LIMIT];
    size_t count;
    double seconds; /* with the gaps */
} rs_programme;

/* All play at the speed at which the longest takes the listening's time. The studies must outlive the programme. */
rs_programme rs_programme_of_runs(const rs_study *studies, size_t count, const rs_listening *listening);

rs_programme rs_programme_of_legend(rs_sound_choice choice);

/* Adds the captions of a piece that are known before it sounds: which run it is, or all of a legend's. */
void rs_programme_announce(const rs_programme *programme, size_t piece, rs_sound_choice choice, rs_captions *captions);

/* The time in the trace that a run's piece plays so many seconds after its start. */
rs_time rs_piece_time(const rs_piece *piece, double seconds);
