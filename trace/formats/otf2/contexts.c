/* Turns calling contexts into visits. Each record names a whole call path, and says how much of it is new. */
#include <string.h>

#include "trace/formats/otf2/records.h"

enum { LONGEST_PATH = 1 << 12 };

typedef struct rs_otf2_frame {
    uint32_t region;
    bool instrumented; /* a record entered it, and only a record leaves it */
} frame;

/* False for a context that is undefined, or among its own ancestors. */
static bool unwind(rs_otf2_translator *self, OTF2_CallingContextRef id)
{
    self->unwound.count = 0;
    while (id != OTF2_UNDEFINED_CALLING_CONTEXT) {
        const rs_otf2_context *context = rs_map_find(&self->archive->contexts, id);
        const uint32_t *region = context ? rs_map_find(&self->archive->regions, context->region) : NULL;
        if (!region || self->unwound.count == LONGEST_PATH)
            return false;
        RS_ARRAY_PUSH(self->unwound, *region);
        id = context->parent;
    }
    return true;
}

static uint32_t unwound_at(const rs_otf2_translator *self, size_t depth)
{
    return self->unwound.items[self->unwound.count - 1 - depth];
}

/* How many frames go on. Regions are compared, because a function has a context for each of its lines. */
static size_t count_lasting(const rs_otf2_translator *self, uint32_t distance)
{
    size_t entered = RS_MIN(distance > 0 ? distance - 1 : 0, self->unwound.count);
    size_t most = RS_MIN(self->unwound.count - entered, self->frames.count);
    size_t depth = 0;
    while (depth < most && self->frames.items[depth].region == unwound_at(self, depth))
        depth++;
    return depth;
}

static void leave_top(rs_otf2_translator *self, OTF2_TimeStamp time)
{
    rs_otf2_deliver_visit(self, time, RS_EVENT_LEAVE, self->frames.items[--self->frames.count].region);
}

static void leave_unwound_above(rs_otf2_translator *self, OTF2_TimeStamp time, size_t depth)
{
    while (self->frames.count > depth && !self->frames.items[self->frames.count - 1].instrumented)
        leave_top(self, time);
}

void rs_otf2_leave_unwound(rs_otf2_translator *translator, OTF2_TimeStamp time)
{
    leave_unwound_above(translator, time, 0);
}

static void enter_from(rs_otf2_translator *self, OTF2_TimeStamp time, size_t depth)
{
    for (; depth < self->unwound.count; depth++) {
        RS_ARRAY_PUSH(self->frames, (frame){unwound_at(self, depth)});
        rs_otf2_deliver_visit(self, time, RS_EVENT_ENTER, unwound_at(self, depth));
    }
}

static OTF2_CallbackCode pass_over(rs_otf2_translator *self, OTF2_TimeStamp time, rs_problem problem)
{
    rs_otf2_report(self, problem);
    return rs_otf2_deliver_time(self, time);
}

static OTF2_CallbackCode on_enter(RS_OTF2_RECORD, OTF2_CallingContextRef id, uint32_t distance)
{
    rs_otf2_translator *self = user;
    if (!unwind(self, id) || self->unwound.count == 0)
        return pass_over(self, time, RS_PROBLEM_UNDEFINED_REFERENCES);
    size_t leaf = self->unwound.count - 1;
    size_t lasting = RS_MIN(count_lasting(self, distance), leaf);
    leave_unwound_above(self, time, lasting);
    /* An instrumented region stays open even if the path or the distance denies it. */
    enter_from(self, time, RS_MIN(RS_MAX(lasting, self->frames.count), leaf));
    self->frames.items[self->frames.count - 1].instrumented = self->instrumented = true;
    return rs_otf2_deliver_time(self, time);
}

static OTF2_CallbackCode on_leave(RS_OTF2_RECORD, OTF2_CallingContextRef id)
{
    rs_otf2_translator *self = user;
    if (!unwind(self, id) || self->unwound.count == 0)
        return pass_over(self, time, RS_PROBLEM_UNDEFINED_REFERENCES);
    size_t depth = self->frames.count;
    while (depth > 0 && !(self->frames.items[depth - 1].instrumented &&
                          self->frames.items[depth - 1].region == self->unwound.items[0]))
        depth--;
    if (depth == 0)
        return pass_over(self, time, RS_PROBLEM_STRAY_LEAVES);
    leave_unwound_above(self, time, depth);
    frame *left = &self->frames.items[depth - 1];
    memmove(left, left + 1, (self->frames.count-- - depth) * sizeof *left);
    return rs_otf2_deliver_visit(self, time, RS_EVENT_LEAVE, self->unwound.items[0]);
}

/* Among measured visits a sample only shows what has ended. */
static OTF2_CallbackCode on_sample(RS_OTF2_RECORD, OTF2_CallingContextRef id, uint32_t distance,
                                   OTF2_InterruptGeneratorRef generator)
{
    rs_otf2_translator *self = user;
    if (!unwind(self, id))
        return pass_over(self, time, RS_PROBLEM_UNDEFINED_REFERENCES);
    size_t lasting = count_lasting(self, distance);
    leave_unwound_above(self, time, lasting);
    if (!self->instrumented)
        enter_from(self, time, lasting);
    return rs_otf2_deliver_time(self, time);
}

void rs_otf2_translate_contexts(OTF2_EvtReaderCallbacks *callbacks)
{
    OTF2_EvtReaderCallbacks_SetCallingContextEnterCallback(callbacks, on_enter);
    OTF2_EvtReaderCallbacks_SetCallingContextLeaveCallback(callbacks, on_leave);
    OTF2_EvtReaderCallbacks_SetCallingContextSampleCallback(callbacks, on_sample);
}
