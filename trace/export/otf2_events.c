/* Writes one location's events as OTF2's records. */
#include <string.h>

#include "trace/export/otf2_writer.h"

typedef struct collective {
    OTF2_CollectiveOp operation;
    OTF2_CommRef communicator;
    uint32_t root;
    uint64_t bytes;
} collective;

typedef struct scribe {
    rs_event_sink sink;
    rs_otf2_writer *writer;
    OTF2_EvtWriter *file;
    uint32_t rank;
    bool begun;
    uint32_t call; /* the MPI region that the last entry or exit entered, or RS_NONE */
    bool in_collective;
    collective blocking;
    rs_map pending; /* collective, by request */
    uint64_t accesses;
} scribe;

/* The peer's rank in the communicator. */
static uint32_t position_of(const scribe *self, const rs_event *event)
{
    const rs_otf2_members *members = &self->writer->communicators[event->communicator];
    const uint64_t *found = bsearch(&(uint64_t){event->peer}, members->ranks.items, members->ranks.count,
                                    sizeof(uint64_t), rs_compare_uint64);
    return found ? (uint32_t)(found - members->ranks.items) : OTF2_COLLECTIVE_ROOT_NONE;
}

static OTF2_CollectiveOp operation_of(rs_collective_kind kind, const char *name)
{
    /* The first of its kind whose word is in the name. */
    static const struct {
        const char *word;
        rs_collective_kind kind;
        OTF2_CollectiveOp operation;
    } known[] = {
        {"", RS_COLLECTIVE_BARRIER, OTF2_COLLECTIVE_OP_BARRIER},
        {"scatterv", RS_COLLECTIVE_ONE_TO_ALL, OTF2_COLLECTIVE_OP_SCATTERV},
        {"scatter", RS_COLLECTIVE_ONE_TO_ALL, OTF2_COLLECTIVE_OP_SCATTER},
        {"", RS_COLLECTIVE_ONE_TO_ALL, OTF2_COLLECTIVE_OP_BCAST},
        {"gatherv", RS_COLLECTIVE_ALL_TO_ONE, OTF2_COLLECTIVE_OP_GATHERV},
        {"gather", RS_COLLECTIVE_ALL_TO_ONE, OTF2_COLLECTIVE_OP_GATHER},
        {"", RS_COLLECTIVE_ALL_TO_ONE, OTF2_COLLECTIVE_OP_REDUCE},
        {"exscan", RS_COLLECTIVE_SCAN, OTF2_COLLECTIVE_OP_EXSCAN},
        {"", RS_COLLECTIVE_SCAN, OTF2_COLLECTIVE_OP_SCAN},
        {"", RS_COLLECTIVE_SETUP, OTF2_COLLECTIVE_OP_CREATE_HANDLE},
        {"gatherv", RS_COLLECTIVE_ALL_TO_ALL, OTF2_COLLECTIVE_OP_ALLGATHERV},
        {"gather", RS_COLLECTIVE_ALL_TO_ALL, OTF2_COLLECTIVE_OP_ALLGATHER},
        {"alltoallv", RS_COLLECTIVE_ALL_TO_ALL, OTF2_COLLECTIVE_OP_ALLTOALLV},
        {"alltoallw", RS_COLLECTIVE_ALL_TO_ALL, OTF2_COLLECTIVE_OP_ALLTOALLW},
        {"alltoall", RS_COLLECTIVE_ALL_TO_ALL, OTF2_COLLECTIVE_OP_ALLTOALL},
        {"scatter_block", RS_COLLECTIVE_ALL_TO_ALL, OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK},
        {"scatter", RS_COLLECTIVE_ALL_TO_ALL, OTF2_COLLECTIVE_OP_REDUCE_SCATTER},
    };
    for (size_t index = 0; index < RS_COUNT(known); index++)
        if (known[index].kind == kind && strcasestr(name, known[index].word))
            return known[index].operation;
    return OTF2_COLLECTIVE_OP_ALLREDUCE;
}

static void end_collective(scribe *self, OTF2_TimeStamp time)
{
    const collective *own = &self->blocking;
    if (self->in_collective)
        rs_otf2_check(self->writer, OTF2_EvtWriter_MpiCollectiveEnd(self->file, NULL, time, own->operation,
                                                                    own->communicator, own->root, own->bytes, 0));
    self->in_collective = false;
}

static OTF2_ErrorCode begin_collective(scribe *self, const rs_event *event, OTF2_TimeStamp time)
{
    const char *name = self->call == RS_NONE ? "" : self->writer->job->definitions->regions.items[self->call].name;
    collective begun = {operation_of(event->collective, name), (OTF2_CommRef)event->communicator,
                        position_of(self, event), event->bytes};
    if (event->request != RS_BLOCKING) {
        *(collective *)rs_map_insert(&self->pending, event->request) = begun;
        return OTF2_EvtWriter_NonBlockingCollectiveRequest(self->file, NULL, time, event->request);
    }
    end_collective(self, time);
    OTF2_ErrorCode code = OTF2_EvtWriter_MpiCollectiveBegin(self->file, NULL, time);
    self->blocking = begun;
    self->in_collective = true;
    if (self->call == RS_NONE)
        end_collective(self, time);
    return code;
}

static OTF2_ErrorCode complete_collective(const scribe *self, const collective *own, uint64_t request,
                                          OTF2_TimeStamp time)
{
    return OTF2_EvtWriter_NonBlockingCollectiveComplete(self->file, NULL, time, own->operation, own->communicator,
                                                        own->root, own->bytes, 0, request);
}

/* As a communicator, it marks the request of a collective that OTF2 has no record for. */
#define UNWRITTEN OTF2_UNDEFINED_COMM

static OTF2_ErrorCode complete(scribe *self, uint64_t request, OTF2_TimeStamp time)
{
    const collective *own = rs_map_find(&self->pending, request);
    if (!own)
        return OTF2_EvtWriter_MpiIsendComplete(self->file, NULL, time, request);
    OTF2_ErrorCode code = own->communicator == UNWRITTEN ? OTF2_SUCCESS : complete_collective(self, own, request, time);
    rs_map_remove(&self->pending, request);
    return code;
}

/* OTF2 describes a nonblocking collective only when it completes, so those that are still under way do so here. */
static OTF2_ErrorCode write_bound(scribe *self, OTF2_TimeStamp time)
{
    if (!self->begun) {
        self->begun = true;
        return OTF2_EvtWriter_ProgramBegin(self->file, NULL, time, 0, 0, NULL);
    }
    size_t cursor = 0;
    uint64_t request;
    for (const collective *own; (own = rs_map_next(&self->pending, &cursor, &request));)
        if (own->communicator != UNWRITTEN)
            rs_otf2_check(self->writer, complete_collective(self, own, request, time));
    return OTF2_EvtWriter_ProgramEnd(self->file, NULL, time, OTF2_UNDEFINED_INT64);
}

static OTF2_ErrorCode write_message(const scribe *self, const rs_event *event, OTF2_TimeStamp time)
{
    bool sends = event->kind == RS_EVENT_SEND;
    uint32_t peer = position_of(self, event);
    OTF2_CommRef communicator = (OTF2_CommRef)event->communicator;
    if (event->request == RS_BLOCKING)
        return (sends ? OTF2_EvtWriter_MpiSend : OTF2_EvtWriter_MpiRecv)(self->file, NULL, time, peer, communicator,
                                                                         (uint32_t)event->tag, event->bytes);
    return (sends ? OTF2_EvtWriter_MpiIsend : OTF2_EvtWriter_MpiIrecv)(
        self->file, NULL, time, peer, communicator, (uint32_t)event->tag, event->bytes, event->request);
}

static OTF2_ErrorCode write_access(scribe *self, const rs_event *event, OTF2_TimeStamp time)
{
    rs_otf2_writer *writer = self->writer;
    uint64_t number = self->accesses++;
    if (event->access == RS_ACCESS_WRITE || event->access == RS_ACCESS_READ) {
        writer->has_file = true;
        OTF2_IoOperationMode mode =
            event->access == RS_ACCESS_READ ? OTF2_IO_OPERATION_MODE_READ : OTF2_IO_OPERATION_MODE_WRITE;
        rs_otf2_check(writer, OTF2_EvtWriter_IoOperationBegin(self->file, NULL, time, RS_OTF2_FILE, mode,
                                                              OTF2_IO_OPERATION_FLAG_NONE, event->bytes, number));
        return OTF2_EvtWriter_IoOperationComplete(self->file, NULL, time, RS_OTF2_FILE, event->bytes, number);
    }
    writer->has_window = true;
    uint32_t target = event->peer == RS_NONE ? self->rank : event->peer;
    if (event->access == RS_ACCESS_ACCUMULATE)
        rs_otf2_check(writer, OTF2_EvtWriter_RmaAtomic(self->file, NULL, time, RS_OTF2_WINDOW, target,
                                                       OTF2_RMA_ATOMIC_TYPE_ACCUMULATE, event->bytes, 0, number));
    else
        rs_otf2_check(writer, (event->access == RS_ACCESS_PUT ? OTF2_EvtWriter_RmaPut : OTF2_EvtWriter_RmaGet)(
                                  self->file, NULL, time, RS_OTF2_WINDOW, target, event->bytes, number));
    return OTF2_EvtWriter_RmaOpCompleteBlocking(self->file, NULL, time, RS_OTF2_WINDOW, number);
}

static OTF2_ErrorCode write_sample(const scribe *self, const rs_event *event, OTF2_TimeStamp time)
{
    rs_otf2_writer *writer = self->writer;
    uint32_t *number = rs_map_insert(&writer->metric_numbers, event->request << 32 | event->counter);
    if (*number == 0) {
        RS_ARRAY_PUSH(writer->metrics, event->counter);
        *number = (uint32_t)writer->metrics.count;
    }
    return OTF2_EvtWriter_Metric(self->file, NULL, time, *number - 1, 1, &(OTF2_Type){OTF2_TYPE_DOUBLE},
                                 &(OTF2_MetricValue){.floating_point = event->value});
}

static OTF2_ErrorCode write_marker(const scribe *self, const rs_event *event, OTF2_TimeStamp time)
{
    rs_otf2_writer *writer = self->writer;
    if (!writer->markers) {
        writer->markers = OTF2_Archive_GetMarkerWriter(writer->archive);
        if (!rs_otf2_has(writer, writer->markers))
            return writer->failure;
        rs_otf2_check(writer,
                      OTF2_MarkerWriter_WriteDefMarker(writer->markers, 0, "Rankscape", "marker", OTF2_SEVERITY_NONE));
    }
    return OTF2_MarkerWriter_WriteMarker(writer->markers, time, 0, 0,
                                         event->count ? OTF2_MARKER_SCOPE_GLOBAL : OTF2_MARKER_SCOPE_LOCATION_GROUP,
                                         event->count ? 0 : self->rank, event->name);
}

static OTF2_ErrorCode write_step(scribe *self, const rs_event *event, OTF2_TimeStamp time)
{
    bool enters = event->kind == RS_EVENT_ENTER;
    bool is_mpi = self->writer->job->definitions->regions.items[event->region].activity == RS_ACTIVITY_MPI;
    end_collective(self, time);
    self->call = enters && is_mpi ? event->region : RS_NONE;
    return (enters ? OTF2_EvtWriter_Enter : OTF2_EvtWriter_Leave)(self->file, NULL, time,
                                                                  event->region - RS_FIRST_NAMED_REGION);
}

static OTF2_ErrorCode write_event(scribe *self, const rs_event *event, OTF2_TimeStamp time)
{
    switch (event->kind) {
    case RS_EVENT_ENTER:
    case RS_EVENT_LEAVE:
        return write_step(self, event, time);
    case RS_EVENT_SEND:
    case RS_EVENT_RECEIVE:
        return write_message(self, event, time);
    case RS_EVENT_POST:
        return OTF2_EvtWriter_MpiIrecvRequest(self->file, NULL, time, event->request);
    case RS_EVENT_COLLECTIVE:
        if (event->collective != RS_COLLECTIVE_NEIGHBOURS)
            return begin_collective(self, event, time);
        if (event->request != RS_BLOCKING)
            ((collective *)rs_map_insert(&self->pending, event->request))->communicator = UNWRITTEN;
        return OTF2_SUCCESS;
    case RS_EVENT_COMPLETE:
        return complete(self, event->request, time);
    case RS_EVENT_FLUSH:
        return OTF2_EvtWriter_BufferFlush(self->file, NULL, time, time + event->count);
    case RS_EVENT_OFF:
    case RS_EVENT_ON:
        return OTF2_EvtWriter_MeasurementOnOff(self->file, NULL, time,
                                               event->kind == RS_EVENT_ON ? OTF2_MEASUREMENT_ON : OTF2_MEASUREMENT_OFF);
    case RS_EVENT_ACCESS:
        return write_access(self, event, time);
    case RS_EVENT_COUNTER:
        return write_sample(self, event, time);
    case RS_EVENT_MARKER:
        return write_marker(self, event, time);
    case RS_EVENT_OTHER:
        return write_bound(self, time);
    default:
        return OTF2_SUCCESS;
    }
}

static bool take(rs_event_sink *sink, const rs_event *event)
{
    scribe *self = (scribe *)sink;
    rs_otf2_check(self->writer, write_event(self, event, (OTF2_TimeStamp)event->time));
    self->writer->end = RS_MAX(self->writer->end, event->time);
    return !self->writer->failure;
}

bool rs_otf2_write_events(rs_otf2_writer *writer, size_t location, rs_export_place place, rs_error *error)
{
    scribe self = {{take},     writer,          OTF2_Archive_GetEvtWriter(writer->archive, location),
                   place.rank, .call = RS_NONE, .pending = RS_MAP_OF(collective)};
    if (!rs_otf2_has(writer, self.file))
        return true;
    bool read = rs_export_read(writer->job, location, &self.sink, error);
    rs_otf2_check(writer, OTF2_EvtWriter_GetNumberOfEvents(self.file, &writer->event_counts[location]));
    rs_otf2_check(writer, OTF2_Archive_CloseEvtWriter(writer->archive, self.file));
    rs_map_release(&self.pending);
    return read;
}
