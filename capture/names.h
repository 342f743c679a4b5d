/* What a thread has met of the program's call sites, routines, regions and counters.
 *
 * A record names one by a number of its stream. That is bound to a key, which is the same in every process, and the
 * rank's file of names says what the key stands for. */
#pragma once

#include "capture/thread.h"

/* Kinds of name that no record has: a return address whose owner matters, and for the totals of an MPI function, its
 * number. */
enum { RS_CODE_NAME = 254, RS_FUNCTION_NAME = 255 };

struct rs_name {
    uint64_t place;  /* its address, or the hash of its text */
    uint32_t kind;   /* rs_log_name_kind */
    uint32_t number; /* 0 until it is bound */
    uint64_t key;    /* 0 until it is described */
    bool ignored;    /* a routine that the patterns leave out, or a site in a library that is skipped */
    bool too_frequent;
    uint8_t owner;       /* rs_owner */
    uint32_t calls_left; /* until its rate is looked at */
    uint64_t looked_ns;
    uint32_t open_count; /* of its counted visits */
    /* From a site that is skipped, to its function's return address. */
    uint32_t frame_bytes;
    uint32_t frame_proofs;
    struct rs_share *shares; /* its totals */
    char text[];
};

static inline uint32_t rs_name_slot(const rs_thread *thread, uint64_t place)
{
    return (uint32_t)(place * UINT64_C(0x9e3779b97f4a7c15) >> 40) & thread->name_mask;
}

static inline rs_name *rs_name_find(const rs_thread *thread, uint32_t kind, uint64_t place)
{
    if (__builtin_expect(!thread->names, false))
        return NULL;
    for (uint32_t slot = rs_name_slot(thread, place);; slot = (slot + 1) & thread->name_mask) {
        rs_name *name = thread->names[slot];
        if (!name || (name->place == place && name->kind == kind))
            return name;
    }
}

/* These are null without memory. */
rs_name *rs_name_add(rs_thread *thread, uint32_t kind, uint64_t place, const char *text, size_t length);
rs_name *rs_name_of_text(rs_thread *thread, uint32_t kind, const char *text, size_t length);

static inline rs_name *rs_name_at(rs_thread *thread, uint32_t kind, uintptr_t address)
{
    rs_name *name = rs_name_find(thread, kind, address);
    return __builtin_expect(name != NULL, true) ? name : rs_name_add(thread, kind, address, "", 0);
}

/* Gives it its key, or finds that it is ignored. Only once the process records. */
void rs_name_describe(rs_thread *thread, rs_name *name);

/* Describes it, and gives it its number unless it is ignored. */
void rs_name_bind(rs_thread *thread, rs_name *name);

/* Notes what the program calls a communicator, for the first thousand or so. Only once the process records. */
void rs_name_communicator(uint64_t identity, const char *text);

void rs_names_release(rs_thread *thread);
