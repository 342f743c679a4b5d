/* `sensors_otf2 FOLDER` writes an OTF2 archive with every kind of metric and a Cartesian topology. Its two ranks never
 * finish: rank 0 ends in a send that rank 1, which ends in a receive, has not recorded.
 *
 * Each rank is in `solve` for the first second and in `store` for the next two, and samples its metrics at 0, 1 and
 * 3 s. Rank 0's sensor location samples the power of rank 1. */
#include <otf2/otf2.h>

enum { RANKS = 2, SENSOR = RANKS, SAMPLES = 3, CHUNK_BYTES = 1 << 20 };
enum { SOLVE, STORE, SEND, RECEIVE, REGIONS };
enum { THREAD_CLASS, SENSOR_CLASS, SENSOR_INSTANCE };

static const uint64_t times[SAMPLES] = {0, 1, 3};

static const struct metric {
    const char *name;
    const char *unit;
    OTF2_MetricMode mode;
    OTF2_Type type;
    OTF2_Base base;
    int64_t exponent;
    double values[SAMPLES];
} metrics[] = {
    {"cycles", "#", OTF2_METRIC_ACCUMULATED_START, OTF2_TYPE_UINT64, OTF2_BASE_DECIMAL, 0, {50, 150, 750}},
    {"written", "bytes", OTF2_METRIC_ACCUMULATED_LAST, OTF2_TYPE_UINT64, OTF2_BASE_BINARY, 10, {0, 1, 4}},
    {"balance", "", OTF2_METRIC_RELATIVE_NEXT, OTF2_TYPE_INT64, OTF2_BASE_DECIMAL, 0, {-3, 8, 0}},
    {"heat", "K", OTF2_METRIC_ABSOLUTE_POINT, OTF2_TYPE_DOUBLE, OTF2_BASE_DECIMAL, 0, {10, 20, 40}},
    {"memory", "bytes", OTF2_METRIC_ABSOLUTE_NEXT, OTF2_TYPE_UINT64, OTF2_BASE_DECIMAL, 0, {3, 9, 100}},
    {"load", "", OTF2_METRIC_ABSOLUTE_LAST, OTF2_TYPE_UINT64, OTF2_BASE_DECIMAL, 0, {100, 3, 9}},
    {"power", "W", OTF2_METRIC_ACCUMULATED_START, OTF2_TYPE_UINT64, OTF2_BASE_DECIMAL, -3, {2000, 4000, 2000}},
};
enum { METRICS = sizeof metrics / sizeof *metrics, POWER = METRICS - 1 };

static OTF2_FlushType always_flush(void *user, OTF2_FileType type, OTF2_LocationRef location, void *caller, bool final)
{
    return OTF2_FLUSH;
}

static void write_sample(OTF2_EvtWriter *writer, size_t sample, OTF2_MetricRef id, size_t first, uint8_t count)
{
    OTF2_Type types[METRICS];
    OTF2_MetricValue values[METRICS];
    for (size_t member = 0; member < count; member++) {
        double value = metrics[first + member].values[sample];
        types[member] = metrics[first + member].type;
        values[member] = types[member] == OTF2_TYPE_DOUBLE ? (OTF2_MetricValue){.floating_point = value}
                                                           : (OTF2_MetricValue){.signed_int = (int64_t)value};
    }
    OTF2_EvtWriter_Metric(writer, NULL, times[sample], id, count, types, values);
}

static void write_rank(OTF2_EvtWriter *writer, OTF2_LocationRef rank)
{
    for (uint32_t sample = 0; sample < SAMPLES; sample++) {
        write_sample(writer, sample, THREAD_CLASS, 0, POWER);
        if (sample > 0)
            OTF2_EvtWriter_Leave(writer, NULL, times[sample], SOLVE + sample - 1);
        OTF2_EvtWriter_Enter(writer, NULL, times[sample],
                             sample + 1 < SAMPLES ? SOLVE + sample
                             : rank == 0          ? SEND
                                                  : RECEIVE);
    }
    if (rank == 0)
        OTF2_EvtWriter_MpiSend(writer, NULL, times[SAMPLES - 1], 1, 0, 7, CHUNK_BYTES);
}

static OTF2_StringRef text(OTF2_GlobalDefWriter *writer, const char *content)
{
    static OTF2_StringRef count;
    OTF2_GlobalDefWriter_WriteString(writer, count, content);
    return count++;
}

static void define_run(OTF2_GlobalDefWriter *writer, OTF2_StringRef blank)
{
    static const char *const regions[REGIONS] = {"solve", "store", "MPI_Send", "MPI_Recv"};
    OTF2_GlobalDefWriter_WriteClockProperties(writer, 1, 0, times[SAMPLES - 1], OTF2_UNDEFINED_TIMESTAMP);
    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, text(writer, "node"), blank, OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    for (uint32_t rank = 0; rank < RANKS; rank++) {
        OTF2_GlobalDefWriter_WriteLocationGroup(writer, rank, blank, OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                                OTF2_UNDEFINED_LOCATION_GROUP);
        OTF2_GlobalDefWriter_WriteLocation(writer, rank, blank, OTF2_LOCATION_TYPE_CPU_THREAD, 1, rank);
    }
    OTF2_GlobalDefWriter_WriteLocation(writer, SENSOR, blank, OTF2_LOCATION_TYPE_METRIC, SAMPLES, 0);
    for (uint32_t region = 0; region < REGIONS; region++)
        OTF2_GlobalDefWriter_WriteRegion(writer, region, text(writer, regions[region]), blank, blank,
                                         OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_USER, OTF2_REGION_FLAG_NONE, blank, 0,
                                         0);
    const uint64_t members[RANKS] = {0, 1};
    OTF2_GlobalDefWriter_WriteGroup(writer, 0, blank, OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI,
                                    OTF2_GROUP_FLAG_NONE, RANKS, members);
    OTF2_GlobalDefWriter_WriteGroup(writer, 1, blank, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI,
                                    OTF2_GROUP_FLAG_NONE, RANKS, members);
    OTF2_GlobalDefWriter_WriteComm(writer, 0, blank, 1, OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
}

static void define_metrics(OTF2_GlobalDefWriter *writer, OTF2_StringRef blank)
{
    OTF2_MetricMemberRef members[METRICS];
    for (uint32_t member = 0; member < METRICS; member++) {
        const struct metric *own = &metrics[member];
        members[member] = member;
        OTF2_GlobalDefWriter_WriteMetricMember(writer, member, text(writer, own->name), blank, OTF2_METRIC_TYPE_OTHER,
                                               own->mode, own->type, own->base, own->exponent, text(writer, own->unit));
    }
    OTF2_GlobalDefWriter_WriteMetricClass(writer, THREAD_CLASS, POWER, members, OTF2_METRIC_SYNCHRONOUS_STRICT,
                                          OTF2_RECORDER_KIND_CPU);
    OTF2_GlobalDefWriter_WriteMetricClass(writer, SENSOR_CLASS, 1, &members[POWER], OTF2_METRIC_ASYNCHRONOUS,
                                          OTF2_RECORDER_KIND_ABSTRACT);
    OTF2_GlobalDefWriter_WriteMetricInstance(writer, SENSOR_INSTANCE, SENSOR_CLASS, SENSOR, OTF2_SCOPE_LOCATION_GROUP,
                                             1);
}

/* 1 by 2, with the ranks in falling order. */
static void define_grid(OTF2_GlobalDefWriter *writer, OTF2_StringRef blank)
{
    OTF2_GlobalDefWriter_WriteCartDimension(writer, 0, blank, 1, OTF2_CART_PERIODIC_FALSE);
    OTF2_GlobalDefWriter_WriteCartDimension(writer, 1, blank, RANKS, OTF2_CART_PERIODIC_TRUE);
    OTF2_GlobalDefWriter_WriteCartTopology(writer, 0, blank, 0, 2, (OTF2_CartDimensionRef[]){0, 1});
    for (uint32_t rank = 0; rank < RANKS; rank++)
        OTF2_GlobalDefWriter_WriteCartCoordinate(writer, 0, rank, 2, (uint32_t[]){0, RANKS - 1 - rank});
}

int main(int argc, char **argv)
{
    static const OTF2_FlushCallbacks flushing = {always_flush};
    if (argc != 2)
        return 2;
    OTF2_Archive *archive = OTF2_Archive_Open(argv[1], "traces", OTF2_FILEMODE_WRITE, CHUNK_BYTES, CHUNK_BYTES,
                                              OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    OTF2_Archive_OpenEvtFiles(archive);
    for (OTF2_LocationRef rank = 0; rank < RANKS; rank++)
        write_rank(OTF2_Archive_GetEvtWriter(archive, rank), rank);
    for (size_t sample = 0; sample < SAMPLES; sample++)
        write_sample(OTF2_Archive_GetEvtWriter(archive, SENSOR), sample, SENSOR_INSTANCE, POWER, 1);
    OTF2_GlobalDefWriter *writer = OTF2_Archive_GetGlobalDefWriter(archive);
    OTF2_StringRef blank = text(writer, "");
    define_run(writer, blank);
    define_metrics(writer, blank);
    define_grid(writer, blank);
    return OTF2_Archive_Close(archive) != OTF2_SUCCESS;
}
