#include "app/lessons/quiz.h"

#include "base/map.h"
#include "reduce/replay/synth.h"

static const double NOISE = 0.02;

enum { FEWEST_RANKS = 12, RANK_CHOICES = 6, ITERATIONS = 32, BLOCKS = 10 };

typedef enum fault { NONE, SLOW_RANK, HOT_SPOT, DELAY, TURNS, FAULTS } fault;

static const char BY_EAR[] =
    "[question]\ntitle = By ear\nanswer = flaw\nby-ear = yes\nplay = yes\nscene = terrain\n"
    "caption = This is a simulated run that you have not seen. What is wrong with it?\n"
    "hint = The long tone is the efficiency: the lower, the more ranks wait. Beating is "
    "uneven work, and comes from the "
    "side of the rank at fault. A bell is a single delay. In the picture, the land rises at the "
    "rank at fault.\n"
    "hint = Does the beating stay on one side, or does it wander? Does it last, or pass? Is "
    "the tone low from start to end?\n"
    "explanation = Now see what you heard. Height is the waiting that a rank causes.\n";

static const char *const BY_EYE[FAULTS] = {
    [NONE] = "[stop]\ntitle = Up close\nplay = yes\ncaption = Every rank computes nearly all the time, so the tone "
             "stays high and calm.\n",
    [SLOW_RANK] = "[question]\ntitle = By eye\nanswer = culprit\ncaption = Which rank is it? Click it.\n"
                  "hint = Look for the row that never waits.\n",
    [HOT_SPOT] = "[stop]\ntitle = Up close\nplay = yes\ncaption = Follow the ranks that do not wait: they move across "
                 "the run, and "
                 "the beating moves with them.\n",
    [DELAY] = "[question]\ntitle = By eye\nanswer = moment\ncaption = When does it happen? Click the delay.\n"
              "hint = One rank computes for long while the others begin to wait.\n",
    [TURNS] = "[stop]\ntitle = Up close\nplay = yes\ncaption = Each rank needs its neighbour's result first, so the "
              "work passes "
              "through them as a wave, and many stand idle.\n",
};

static uint32_t draw(uint64_t *state, uint32_t count)
{
    *state = rs_hash_mix(*state, count);
    return (uint32_t)(*state % count);
}

static bool simulate(fault planted, uint64_t *state, const char *path, rs_error *error)
{
    uint32_t ranks = FEWEST_RANKS + 4 * draw(state, RANK_CHOICES);
    rs_synth_request request = {rs_pattern_find(planted == TURNS ? "wavefront" : "halo2d", error), ranks,
                                planted == TURNS ? BLOCKS : ITERATIONS,
                                .faults = {.drift = planted == HOT_SPOT, .noise = NOISE, .seed = *state}, .path = path};
    uint32_t rank = draw(state, ranks);
    if (planted == SLOW_RANK)
        RS_ARRAY_PUSH(request.faults.slow_ranks, (rs_slow_rank){rank, 0.6 + 0.1 * draw(state, 8)});
    if (planted == DELAY)
        RS_ARRAY_PUSH(request.faults.delays, (rs_planted_delay){rank, ITERATIONS / 4 + draw(state, ITERATIONS / 2),
                                                                (5 + draw(state, 4)) * RS_MILLISECOND});
    bool written = request.pattern && rs_synth_write(&request, &(rs_synth_outcome){0}, error);
    rs_faults_release(&request.faults);
    return written;
}

rs_lesson *rs_quiz_create(uint64_t seed, rs_error *error)
{
    rs_arena texts = {0};
    uint64_t state = rs_hash_mix(1, seed);
    fault planted = draw(&state, FAULTS);
    const char *path = rs_lesson_place("quiz.rks", &texts, error);
    rs_lesson *quiz = NULL;
    if (path && simulate(planted, &state, path, error))
        quiz = rs_lesson_parse(path,
                               rs_arena_format(&texts, "title = Quiz %llu\ntrace = quiz.rks\n%s%s",
                                               (unsigned long long)seed, BY_EAR, BY_EYE[planted]),
                               error);
    rs_arena_release(&texts);
    return quiz;
}
