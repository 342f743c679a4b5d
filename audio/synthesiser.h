/* Plays a sound map: measures the trace, sets the instruments, and fades them in and out. It makes no OpenAL call. */
#pragma once

#include "audio/cue.h"
#include "audio/sound_map.h"

/* From full level to silence, and back. */
enum { RS_FADE_BLOCKS = 6 };

typedef struct rs_synthesiser rs_synthesiser;

rs_synthesiser *rs_synthesiser_create(rs_sound_choice choice);
void rs_synthesiser_destroy(rs_synthesiser **synthesiser);

size_t rs_synthesiser_voice_count(const rs_synthesiser *synthesiser);

/* Fills the voices with the next block. Sound begins once the excerpt covers the passage, and holds its last values
 * over later gaps. After a hang it goes on for some seconds at the window's end: see `heard.sounding`. */
void rs_synthesiser_play(rs_synthesiser *synthesiser, const rs_excerpt *excerpt, const rs_passage *passage,
                         rs_voice *voices);

/* In place of rs_synthesiser_play: the block at `seconds` into the legend of one of the chosen streams, which sounds
 * even if it is muted. What sounded before fades out first. Past rs_legend_seconds it is silent. */
void rs_synthesiser_demonstrate(rs_synthesiser *synthesiser, size_t stream, double seconds, rs_voice *voices);

/* What the last block held. Valid until the next. */
const rs_sounded *rs_synthesiser_sounded(const rs_synthesiser *synthesiser);

/* The volumes glide there. */
void rs_synthesiser_set_mix(rs_synthesiser *synthesiser, const rs_mix *mix);

/* The next block begins from silence, as it must after the output broke off. */
void rs_synthesiser_silence(rs_synthesiser *synthesiser);
