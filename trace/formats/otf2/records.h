/* Turns the records of one OTF2 location into events. */
#pragma once

#include "trace/formats/otf2/archive.h"

/* The user data of the callbacks. */
typedef struct rs_otf2_translator {
    const rs_otf2_archive *archive;
    rs_event_sink *sink;
    uint32_t rank;
    rs_map memberships; /* where the rank stands in the communicators that needed it */
} rs_otf2_translator;

/* Release with OTF2_EvtReaderCallbacks_Delete. */
OTF2_EvtReaderCallbacks *rs_otf2_create_callbacks(void);

void rs_otf2_translator_begin(rs_otf2_translator *translator, uint32_t rank, rs_event_sink *sink);
void rs_otf2_translator_end(rs_otf2_translator *translator);
void rs_otf2_report(const rs_otf2_translator *translator, rs_problem problem);
