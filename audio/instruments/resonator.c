#include "audio/instruments/resonator.h"

#include "audio/instruments/signal.h"

static const double RECOVERY_S = 1.5;
static const double SILENT_ENERGY = 1e-7;

static void strike(rs_ringing *ringing, const rs_partial *partial, double energy)
{
    if (ringing->coming_energy == 0)
        ringing->blocks_to_wait = partial->delay_blocks;
    ringing->coming_energy += energy;
    if (ringing->blocks_to_wait-- > 0)
        return;
    ringing->energy = fmin(ringing->energy + ringing->coming_energy, 1);
    ringing->coming_energy = 0;
}

static void ring(rs_ringing *ringing, const rs_partial *partial, const rs_timbre *timbre, float *samples)
{
    if (ringing->energy < SILENT_ENERGY)
        ringing->energy = 0;
    if (ringing->energy == 0 && ringing->envelope[1] == 0)
        return;
    double strength = sqrt(ringing->energy);
    double fading = exp(-0.5 / (partial->decay_s * RS_SAMPLE_RATE_HZ));
    for (size_t frame = 0; frame < RS_BLOCK_FRAMES; frame++) {
        strength *= fading;
        double level = rs_glide_twice(ringing->envelope, strength, timbre->attack_s);
        double hertz = partial->hertz * (1 - timbre->droop * (1 - level));
        samples[frame] += (float)(partial->amplitude * level * rs_oscillate(&ringing->phase, hertz));
    }
    ringing->energy = strength * strength;
}

void rs_resonator_play(rs_resonator *resonator, const rs_timbre *timbre, double strength, float *samples)
{
    double freshness = 1 / (1 + resonator->weariness);
    double energy = strength * strength * freshness * sqrt(freshness);
    resonator->weariness = resonator->weariness * (1 - RS_BLOCK_SECONDS / RECOVERY_S) + strength * timbre->tiring;
    if (resonator->weariness < SILENT_ENERGY)
        resonator->weariness = 0;
    for (size_t index = 0; index < RS_PARTIAL_LIMIT && timbre->partials[index].amplitude > 0; index++) {
        strike(&resonator->partials[index], &timbre->partials[index], energy);
        ring(&resonator->partials[index], &timbre->partials[index], timbre, samples);
    }
}
