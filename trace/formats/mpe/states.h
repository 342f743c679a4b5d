/* What the MPE formats share: numbered events that begin or end a named state. */
#pragma once

#include "trace/import/importer.h"

enum { RS_MPE_SEND = -101, RS_MPE_RECEIVE = -102 };

uint32_t rs_mpe_region(rs_import *import, const char *name);

typedef struct rs_mpe_states {
    rs_import *import;
    rs_map events;
    /* A cut file may have lost the definitions, which come last. Then an event of this parity, 0 or 1, is taken to
     * begin a state that the next number ends, if it is below `guessed_below`. */
    int32_t start_parity;
    int32_t guessed_below;
} rs_mpe_states;

rs_mpe_states rs_mpe_states_for(rs_import *import);
void rs_mpe_states_release(rs_mpe_states *states);

void rs_mpe_define_state(rs_mpe_states *states, int32_t start, int32_t end, const char *name);

/* Names an event that belongs to no state, which then is a marker. */
void rs_mpe_define_event(rs_mpe_states *states, int32_t event, const char *name);

/* Returns the region that the event enters, or RS_NONE. */
uint32_t rs_mpe_take_event(rs_mpe_states *states, uint32_t lane, rs_time time, int32_t event);

/* An event of ALOG or CLOG. That of a message has the peer as its data, and "TAG BYTES" as its text. */
void rs_mpe_take_raw(rs_mpe_states *states, uint32_t lane, rs_time time, int32_t event, int32_t data, const char *text);
