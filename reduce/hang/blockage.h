/* A standstill as a whole: the ranks at fault, and the symptoms that its calls show. */
#pragma once

#include "reduce/hang/standstill.h"

typedef struct rs_blockage {
    const rs_index *index;
    const rs_unfinished_call *calls;
    size_t count;
    uint32_t *culprits;
    size_t culprit_count;
    size_t blocked_ranks;
    uint32_t cycles;
    bool untraced;
    bool polling; /* a rank on a cycle */
} rs_blockage;

typedef enum rs_symptom {
    RS_SYMPTOM_MISSED_SEND, /* its source has sent another tag, or on another communicator */
    RS_SYMPTOM_PARTNER,     /* it needs a send or a receive, and was traced */
    RS_SYMPTOM_STANDARD_SEND,
    RS_SYMPTOM_REQUESTS,
    RS_SYMPTOM_FINALIZE,
    RS_SYMPTOM_DISAGREEMENT,
    RS_SYMPTOM_ABSENT_MEMBER,
    RS_SYMPTOM_ARREARS, /* and it is known how far that member is behind */
    RS_SYMPTOM_ALL_MEMBERS,
    RS_SYMPTOM_EPOCH,
    RS_SYMPTOM_LOCK,
    RS_SYMPTOM_KNOWN_HOLDER,
    RS_SYMPTOM_UNKNOWN_HOLDER,
    RS_SYMPTOM_VAIN_POLL,
    RS_SYMPTOM_BLIND_POLL, /* the trace does not say for whom */
} rs_symptom;

/* The standstill must have calls, and outlive the result. The arena holds the culprits. */
rs_blockage rs_blockage_of(const rs_standstill *standstill, const rs_index *index, rs_arena *arena);

/* The first call that shows it, of those on cycles if there are any; or null. */
const rs_unfinished_call *rs_blockage_find(const rs_blockage *found, rs_symptom symptom);

/* Whether the cycles are collectives alone, on several communicators. */
bool rs_blockage_crosses_communicators(const rs_blockage *found);

uint32_t rs_call_rank(const rs_index *index, const rs_unfinished_call *call);
bool rs_call_polls(const rs_index *index, const rs_unfinished_call *call);
