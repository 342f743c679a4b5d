#include "app/window/afterglow.h"

#include <math.h>
#include <stdio.h>

static const double RISE_SECONDS = 0.06;
static const float WEAKEST_CUE = 0.55F; /* the brightness of one without strength */

static const double BREATH_SECONDS = 1.8;
static const float BREATH_DEPTH = 0.3F;
static const float PULSE_CHANGE_A_SECOND = 2;
static const double LONGEST_STEP_SECONDS = 0.1; /* the window may have slept since its last frame */
static const float PLAIN_WAITING = 0.25F;       /* a source that keeps this share of the ranks waiting is brightest */
static const float FAINTEST_PULSE = 0.2F;

static const struct {
    rs_glow_kind kind;
    rs_time life;
    rs_time pause; /* before the next of the kind */
} manners[RS_CUE_KIND_COUNT] = {
    [RS_CUE_COLLECTIVE] = {RS_GLOW_COLLECTIVE, 900 * RS_MILLISECOND, 150 * RS_MILLISECOND},
    [RS_CUE_BURST] = {RS_GLOW_BURST, 900 * RS_MILLISECOND, 350 * RS_MILLISECOND},
    [RS_CUE_OUTLIER] = {RS_GLOW_OUTLIER, 1400 * RS_MILLISECOND, 350 * RS_MILLISECOND},
    [RS_CUE_MARKER] = {RS_GLOW_MARKER, 2 * RS_SECOND, 350 * RS_MILLISECOND},
    [RS_CUE_HANG] = {RS_GLOW_HANG, 3 * RS_SECOND, RS_SECOND},
};

void rs_afterglow_kindle(rs_afterglow *afterglow, const rs_cue *cue, rs_time heard_at)
{
    if (heard_at < afterglow->barred_until[cue->kind] || afterglow->ember_count == RS_COUNT(afterglow->embers))
        return;
    afterglow->barred_until[cue->kind] = heard_at + manners[cue->kind].pause;
    afterglow->embers[afterglow->ember_count++] = (rs_ember){*cue, heard_at};
}

static void add_embers(rs_afterglow *afterglow, rs_time clock, rs_glows *glows)
{
    size_t kept = 0;
    for (size_t index = 0; index < afterglow->ember_count; index++) {
        rs_ember ember = afterglow->embers[index];
        double age = fmax(rs_seconds(clock - ember.heard_at), 0);
        float left = (float)(1 - age / rs_seconds(manners[ember.cue.kind].life));
        if (left <= 0)
            continue;
        afterglow->embers[kept++] = ember;
        float peak = WEAKEST_CUE + (1 - WEAKEST_CUE) * ember.cue.strength;
        rs_glow *glow = &glows->items[glows->count++];
        *glow = (rs_glow){manners[ember.cue.kind].kind, ember.cue.time, ember.cue.rank,
                          .brightness = peak * (float)fmin(age / RISE_SECONDS, 1) * left, .spread = 1 - left * left};
        snprintf(glow->name, sizeof glow->name, "%s%s", ember.cue.kind == RS_CUE_HANG ? "Hangs: " : "", ember.cue.name);
    }
    afterglow->ember_count = kept;
}

static float brightness_of(const rs_heard *heard, uint32_t rank)
{
    for (size_t index = 0; index < heard->culprit_count; index++) {
        float brightness = sqrtf(fminf(heard->culprits[index].share * heard->imbalance / PLAIN_WAITING, 1));
        if (heard->culprits[index].rank == rank && brightness >= FAINTEST_PULSE)
            return brightness;
    }
    return 0;
}

/* The rank's own, or else a free one; null if there is neither. */
static rs_pulse *pulse_for(rs_afterglow *afterglow, uint32_t rank)
{
    rs_pulse *unused = NULL;
    for (rs_pulse *pulse = afterglow->pulses; pulse < afterglow->pulses + RS_AFTERGLOW_SOURCES; pulse++) {
        if (pulse->brightness > 0 && pulse->rank == rank)
            return pulse;
        unused = pulse->brightness > 0 ? unused : pulse;
    }
    return unused;
}

static void ease_pulses(rs_afterglow *afterglow, const rs_heard *heard, rs_time elapsed)
{
    float step = PULSE_CHANGE_A_SECOND * (float)fmin(rs_seconds(elapsed), LONGEST_STEP_SECONDS);
    for (rs_pulse *pulse = afterglow->pulses; pulse < afterglow->pulses + RS_AFTERGLOW_SOURCES; pulse++)
        if (pulse->brightness > 0)
            pulse->brightness =
                RS_CLAMP(brightness_of(heard, pulse->rank), pulse->brightness - step, pulse->brightness + step);
    for (size_t index = 0; index < heard->culprit_count; index++) {
        uint32_t rank = heard->culprits[index].rank;
        rs_pulse *pulse = pulse_for(afterglow, rank);
        if (pulse && pulse->brightness == 0)
            *pulse = (rs_pulse){rank, fminf(brightness_of(heard, rank), step)};
    }
}

void rs_afterglow_advance(rs_afterglow *afterglow, const rs_heard *heard, rs_time playhead, rs_time clock,
                          rs_glows *glows)
{
    glows->count = 0;
    add_embers(afterglow, clock, glows);
    ease_pulses(afterglow, heard, clock - afterglow->clock);
    afterglow->clock = clock;
    float breath = (float)(1 + sin(2 * M_PI * rs_seconds(clock) / BREATH_SECONDS)) / 2;
    for (const rs_pulse *pulse = afterglow->pulses; pulse < afterglow->pulses + RS_AFTERGLOW_SOURCES; pulse++)
        if (pulse->brightness > 0)
            glows->items[glows->count++] =
                (rs_glow){RS_GLOW_BEATING, playhead, pulse->rank,
                          .brightness = pulse->brightness * (1 - BREATH_DEPTH * breath), .spread = (1 + breath) / 3};
}
