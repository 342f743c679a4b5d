/* A made-up run as a grid, and the means to hear and measure it. */
#pragma once

#include "audio/hall.h"
#include "audio/output.h"
#include "audio/sound_map.h"

enum { BENCH_RANKS = 16, BENCH_COLUMNS = 800 };

#define BENCH_LENGTH (4 * RS_SECOND)

/* Every rank computes all the time. Change the cells to make something happen. */
typedef struct bench {
    rs_rank_set ranks;
    rs_cell cells[BENCH_RANKS][BENCH_COLUMNS];
    rs_answer grid;
    rs_excerpt excerpt;
} bench;

/* Release with free(). */
bench *bench_create(void);

/* Throughout the run, this share of all ranks waits for the rank. */
void bench_blame(bench *run, uint32_t rank, float share);

typedef struct take {
    const char *solo;
    rs_hall hall;
    rs_hearing hearing;
    double seconds;
    /* Changes the transport before a block. Without it the run plays from its start at its own speed. */
    void (*steer)(rs_transport *transport, size_t block);
} take;

enum { LEFT, RIGHT };

typedef struct sound {
    float (*frames)[2]; /* release with free() */
    size_t count;
} sound;

sound bench_play(const bench *run, take how);

double sound_level_db(sound heard, int channel);

/* The amplitude at one frequency. */
double sound_level_at_db(sound heard, int channel, double hertz);

/* The highest peak of what lies above 12 kHz. No instrument plays there, and every click does. */
double sound_click_db(sound heard);

double sound_loudness_lufs(sound heard);
double sound_true_peak_db(sound heard);
