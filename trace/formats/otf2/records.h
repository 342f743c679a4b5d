/* Turns the records of one OTF2 location into events. */
#pragma once

#include "trace/formats/otf2/archive.h"

/* What every callback begins with. */
#define RS_OTF2_RECORD \
    OTF2_LocationRef location, OTF2_TimeStamp time, uint64_t position, void *user, OTF2_AttributeList *attributes

/* The user data of the callbacks. */
typedef struct rs_otf2_translator {
    const rs_otf2_archive *archive;
    rs_event_sink *sink;
    uint32_t rank;
    bool stopped;          /* by the sink */
    OTF2_TimeStamp latest; /* of the events that were delivered */
    rs_map memberships;    /* where the rank stands in the communicators that needed it */

    /* A call may have records both of a collective on a window and of one on its communicator. */
    bool has_collective;
    rs_event window_collective; /* held until the call ends; its kind is COLLECTIVE meanwhile */
    rs_map file_operations;     /* rs_access_kind of those that have begun */

    bool instrumented;                     /* the location has more than samples */
    RS_ARRAY(struct rs_otf2_frame) frames; /* the calling context, from its root */
    RS_ARRAY(uint32_t) unwound;            /* the regions of a record's context, from its leaf */
    RS_ARRAY(struct rs_otf2_task) tasks;   /* each runs within the one before it */
    RS_ARRAY(uint32_t) task_regions;       /* that they have open */
    rs_map suspended;
} rs_otf2_translator;

/* records.c. Release with OTF2_EvtReaderCallbacks_Delete. */
OTF2_EvtReaderCallbacks *rs_otf2_create_callbacks(void);

void rs_otf2_translator_begin(rs_otf2_translator *translator, uint32_t rank, rs_event_sink *sink);
void rs_otf2_translator_end(rs_otf2_translator *translator);
void rs_otf2_report(const rs_otf2_translator *translator, rs_problem problem);

/* Once the sink has asked to stop these deliver nothing, so only the last result of a callback matters. */
OTF2_CallbackCode rs_otf2_deliver(rs_otf2_translator *translator, OTF2_TimeStamp time, rs_event *event);
OTF2_CallbackCode rs_otf2_deliver_time(rs_otf2_translator *translator, OTF2_TimeStamp time);
OTF2_CallbackCode rs_otf2_deliver_visit(rs_otf2_translator *translator, OTF2_TimeStamp time, rs_event_kind kind,
                                        uint32_t region);

/* Sets the event's communicator and peer. The peer is RS_NONE, and the result null, if they are not defined. */
const rs_otf2_communicator *rs_otf2_address(rs_otf2_translator *translator, rs_event *event, OTF2_CommRef id,
                                            uint32_t peer);

/* accesses.c */
void rs_otf2_translate_accesses(OTF2_EvtReaderCallbacks *callbacks);

/* contexts.c. Regions that only unwinding showed have no exit of their own. */
void rs_otf2_translate_contexts(OTF2_EvtReaderCallbacks *callbacks);
void rs_otf2_leave_unwound(rs_otf2_translator *translator, OTF2_TimeStamp time);

/* tasks.c. While there are tasks, they must hear of each ENTER and LEAVE. */
void rs_otf2_translate_tasks(OTF2_EvtReaderCallbacks *callbacks);
void rs_otf2_note_task_visit(rs_otf2_translator *translator, rs_event_kind kind, uint32_t region);
void rs_otf2_release_tasks(rs_otf2_translator *translator);
