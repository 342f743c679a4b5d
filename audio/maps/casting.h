/* Gives an ensemble its notes: one for each message in flight, each that is lost, or each of a few ranks. */
#pragma once

#include "audio/maps/gauging.h"

enum { RS_NOTE_LIMIT = 64 };

typedef struct rs_casting {
    const rs_sound_map *map;
    const rs_stream *stream;
    const rs_supplies *supplies; /* may be null */
    const rs_passage *passage;
    const rs_gauging *gauging;
    const rs_sound_value *measures;
} rs_casting;

/* Returns how many notes sound in the block. Where more messages are in flight than fit, it takes an even choice. */
size_t rs_casting_notes(const rs_casting *casting, rs_held_note notes[RS_NOTE_LIMIT]);

/* Which of the chosen ranks are heard, in a sentence without a full stop, if the map leaves some out. Otherwise null.
 * Release with free(). */
char *rs_casting_notice(rs_sound_choice choice, const rs_rank_set *ranks);
