/* Plays a sound map: measures the trace, sets the instruments, and fades them in and out. It makes no OpenAL call. */
#pragma once

#include "audio/sound_map.h"

/* From full level to silence, and back. */
enum { RS_FADE_BLOCKS = 6 };

typedef struct rs_synthesiser rs_synthesiser;

rs_synthesiser *rs_synthesiser_create(rs_sound_choice choice);
void rs_synthesiser_destroy(rs_synthesiser **synthesiser);

size_t rs_synthesiser_voice_count(const rs_synthesiser *synthesiser);

/* Fills the voices with the next block. Sound begins once the excerpt covers the passage, and holds its last values
 * over later gaps. */
void rs_synthesiser_play(rs_synthesiser *synthesiser, const rs_excerpt *excerpt, const rs_passage *passage,
                         rs_voice *voices);

/* The next block begins from silence, as it must after the output broke off. */
void rs_synthesiser_silence(rs_synthesiser *synthesiser);
