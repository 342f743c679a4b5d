/* Writes an archive's global definitions, each after those that it names. */
#include <string.h>

#include "trace/export/otf2_writer.h"
#include "trace/mpi/functions.h"

enum { EMPTY = 0, MACHINE = 0, WORLD_LOCATIONS = 0 };

typedef struct definer {
    rs_otf2_writer *writer;
    const rs_definitions *definitions;
    OTF2_GlobalDefWriter *file;
    rs_map strings; /* their numbers from 1, by hash */
    rs_map nodes;   /* their numbers, by their names' */
} definer;

static void check(const definer *self, OTF2_ErrorCode code)
{
    rs_otf2_check(self->writer, code);
}

static OTF2_StringRef string(definer *self, const char *text)
{
    uint32_t *number = rs_map_insert(&self->strings, rs_hash_text(0, text));
    if (*number == 0) {
        *number = (uint32_t)self->strings.count;
        check(self, OTF2_GlobalDefWriter_WriteString(self->file, *number - 1, text));
    }
    return *number - 1;
}

static OTF2_SystemTreeNodeRef node_named(definer *self, const char *text)
{
    OTF2_StringRef name = string(self, text);
    OTF2_SystemTreeNodeRef *node = rs_map_insert(&self->nodes, name);
    if (*node == MACHINE) {
        *node = (uint32_t)self->nodes.count;
        check(self, OTF2_GlobalDefWriter_WriteSystemTreeNode(self->file, *node, name, string(self, "node"), MACHINE));
    }
    return *node;
}

static void define_rank(definer *self, const rs_location_definition *main_thread)
{
    char *name = rs_text_new("MPI Rank %u", main_thread->rank);
    OTF2_SystemTreeNodeRef node = node_named(self, main_thread->node);
    check(self, OTF2_GlobalDefWriter_WriteLocationGroup(self->file, main_thread->rank, string(self, name),
                                                        OTF2_LOCATION_GROUP_TYPE_PROCESS, node,
                                                        OTF2_UNDEFINED_LOCATION_GROUP));
    free(name);
}

static void define_locations(definer *self)
{
    OTF2_StringRef machine = string(self, "machine");
    check(self, OTF2_GlobalDefWriter_WriteSystemTreeNode(self->file, MACHINE, machine, machine,
                                                         OTF2_UNDEFINED_SYSTEM_TREE_NODE));
    uint64_t *main_threads = RS_NEW(uint64_t, self->definitions->rank_count);
    rs_export_place place = {0};
    for (size_t number = 0; number < self->definitions->locations.count; number++) {
        const rs_location_definition *location = &self->definitions->locations.items[number];
        place = rs_export_next_place(place, location);
        if (place.thread == 0) {
            main_threads[place.rank] = number;
            define_rank(self, location);
        }
        OTF2_LocationType type = location->rank == RS_NONE ? OTF2_LOCATION_TYPE_METRIC : OTF2_LOCATION_TYPE_CPU_THREAD;
        check(self, OTF2_GlobalDefWriter_WriteLocation(self->file, number, string(self, location->name), type,
                                                       self->writer->event_counts[number], place.rank));
    }
    check(self, OTF2_GlobalDefWriter_WriteGroup(self->file, WORLD_LOCATIONS, EMPTY, OTF2_GROUP_TYPE_COMM_LOCATIONS,
                                                OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, self->definitions->rank_count,
                                                main_threads));
    free(main_threads);
}

static OTF2_Paradigm paradigm_of(const rs_region_definition *region)
{
    static const struct {
        const char *group;
        OTF2_Paradigm paradigm;
    } groups[] = {
        {"OpenMP", OTF2_PARADIGM_OPENMP},   {"CUDA", OTF2_PARADIGM_CUDA},     {"Pthreads", OTF2_PARADIGM_PTHREAD},
        {"OmpSs", OTF2_PARADIGM_OMPSS},     {"GASPI", OTF2_PARADIGM_GASPI},   {"UPC", OTF2_PARADIGM_UPC},
        {"SHMEM", OTF2_PARADIGM_SHMEM},     {"OpenCL", OTF2_PARADIGM_OPENCL}, {"HIP", OTF2_PARADIGM_HIP},
        {"OpenACC", OTF2_PARADIGM_OPENACC}, {"Kokkos", OTF2_PARADIGM_KOKKOS}, {"routine", OTF2_PARADIGM_COMPILER},
    };
    if (region->activity != RS_ACTIVITY_COMPUTING)
        return region->activity == RS_ACTIVITY_MPI ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_MEASUREMENT_SYSTEM;
    for (size_t index = 0; index < RS_COUNT(groups); index++)
        if (strcmp(region->group, groups[index].group) == 0)
            return groups[index].paradigm;
    return OTF2_PARADIGM_USER;
}

static OTF2_RegionRole role_of(const rs_region_definition *region)
{
    static const OTF2_RegionRole collectives[RS_COLLECTIVE_KINDS] = {
        [RS_COLLECTIVE_BARRIER] = OTF2_REGION_ROLE_BARRIER,
        [RS_COLLECTIVE_ALL_TO_ALL] = OTF2_REGION_ROLE_COLL_ALL2ALL,
        [RS_COLLECTIVE_ONE_TO_ALL] = OTF2_REGION_ROLE_COLL_ONE2ALL,
        [RS_COLLECTIVE_ALL_TO_ONE] = OTF2_REGION_ROLE_COLL_ALL2ONE,
        [RS_COLLECTIVE_SCAN] = OTF2_REGION_ROLE_COLL_OTHER,
        [RS_COLLECTIVE_SETUP] = OTF2_REGION_ROLE_FUNCTION,
        [RS_COLLECTIVE_NEIGHBOURS] = OTF2_REGION_ROLE_COLL_OTHER,
    };
    if (region->activity == RS_ACTIVITY_TRACER)
        return OTF2_REGION_ROLE_ARTIFICIAL;
    const rs_mpi_function *function = region->activity == RS_ACTIVITY_MPI ? rs_mpi_function_find(region->name) : NULL;
    if (function && function->collective != RS_COLLECTIVE_NONE)
        return collectives[function->collective];
    bool transfers = function && (strcasestr(function->name, "send") || strcasestr(function->name, "recv"));
    return transfers ? OTF2_REGION_ROLE_POINT2POINT : OTF2_REGION_ROLE_FUNCTION;
}

static void define_regions(definer *self)
{
    for (uint32_t number = RS_FIRST_NAMED_REGION; number < self->definitions->regions.count; number++) {
        const rs_region_definition *region = &self->definitions->regions.items[number];
        OTF2_StringRef name = string(self, region->name);
        check(self, OTF2_GlobalDefWriter_WriteRegion(self->file, number - RS_FIRST_NAMED_REGION, name, name, EMPTY,
                                                     role_of(region), paradigm_of(region), OTF2_REGION_FLAG_NONE,
                                                     string(self, region->place.file), region->place.first_line,
                                                     region->place.last_line));
    }
}

static void define_communicators(definer *self)
{
    for (uint32_t number = 0; number < self->definitions->communicators.count; number++) {
        const rs_otf2_members *members = &self->writer->communicators[number];
        check(self, OTF2_GlobalDefWriter_WriteGroup(self->file, number + 1, EMPTY, OTF2_GROUP_TYPE_COMM_GROUP,
                                                    OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE,
                                                    (uint32_t)members->ranks.count, members->ranks.items));
        check(self, OTF2_GlobalDefWriter_WriteComm(self->file, number,
                                                   string(self, self->definitions->communicators.items[number].name),
                                                   number + 1, OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE));
    }
}

static OTF2_MetricMode mode_of(const rs_counter_definition *counter)
{
    static const unsigned timings[] = {OTF2_METRIC_TIMING_POINT, OTF2_METRIC_TIMING_LAST, OTF2_METRIC_TIMING_NEXT};
    if (counter->kind == RS_COUNTER_TOTAL)
        return OTF2_METRIC_ACCUMULATED_START;
    unsigned value = counter->kind == RS_COUNTER_LEVEL ? OTF2_METRIC_VALUE_ABSOLUTE : OTF2_METRIC_VALUE_RELATIVE;
    return (OTF2_MetricMode)(value | timings[counter->timing]);
}

static void define_metrics(definer *self)
{
    for (uint32_t number = 0; number < self->definitions->counters.count; number++) {
        const rs_counter_definition *counter = &self->definitions->counters.items[number];
        OTF2_StringRef name = string(self, counter->name);
        check(self, OTF2_GlobalDefWriter_WriteMetricMember(self->file, number, name, EMPTY, OTF2_METRIC_TYPE_OTHER,
                                                           mode_of(counter), OTF2_TYPE_DOUBLE, OTF2_BASE_DECIMAL, 0,
                                                           string(self, counter->unit)));
    }
    for (uint32_t number = 0; number < self->writer->metrics.count; number++)
        check(self, OTF2_GlobalDefWriter_WriteMetricClass(self->file, number, 1, &self->writer->metrics.items[number],
                                                          OTF2_METRIC_ASYNCHRONOUS, OTF2_RECORDER_KIND_CPU));
}

/* The index does not tell windows or files apart. */
static void define_storage(definer *self)
{
    if (self->writer->has_window)
        check(self, OTF2_GlobalDefWriter_WriteRmaWin(self->file, RS_OTF2_WINDOW, string(self, "all windows"),
                                                     RS_OTF2_WORLD, OTF2_RMA_WIN_FLAG_NONE));
    if (!self->writer->has_file)
        return;
    OTF2_StringRef paradigm = string(self, "MPI-IO");
    OTF2_StringRef name = string(self, "all files");
    check(self, OTF2_GlobalDefWriter_WriteIoParadigm(self->file, 0, paradigm, paradigm, OTF2_IO_PARADIGM_CLASS_PARALLEL,
                                                     OTF2_IO_PARADIGM_FLAG_NONE, 0, NULL, NULL, NULL));
    check(self, OTF2_GlobalDefWriter_WriteIoRegularFile(self->file, RS_OTF2_FILE, name, MACHINE));
    check(self,
          OTF2_GlobalDefWriter_WriteIoHandle(self->file, RS_OTF2_FILE, name, RS_OTF2_FILE, 0,
                                             OTF2_IO_HANDLE_FLAG_PRE_CREATED, RS_OTF2_WORLD, OTF2_UNDEFINED_IO_HANDLE));
    check(self, OTF2_GlobalDefWriter_WriteIoPreCreatedHandleState(
                    self->file, RS_OTF2_FILE, OTF2_IO_ACCESS_MODE_READ_WRITE, OTF2_IO_STATUS_FLAG_NONE));
}

static void define_grid(definer *self)
{
    const rs_grid_seat *seats = self->definitions->seats.items;
    const rs_grid_shape *shape = &seats->shape;
    OTF2_CartDimensionRef dimensions[RS_GRID_DIMENSIONS];
    for (uint32_t number = 0; number < shape->dimensions; number++) {
        dimensions[number] = number;
        check(self, OTF2_GlobalDefWriter_WriteCartDimension(self->file, number, EMPTY, shape->sizes[number],
                                                            shape->periodic >> number & 1));
    }
    check(self, OTF2_GlobalDefWriter_WriteCartTopology(self->file, 0, string(self, "process grid"), RS_OTF2_WORLD,
                                                       (uint8_t)shape->dimensions, dimensions));
    for (const rs_grid_seat *seat = seats; seat < seats + self->definitions->seats.count; seat++) {
        uint32_t coordinates[RS_GRID_DIMENSIONS];
        for (uint32_t number = shape->dimensions, cell = seat->cell; number-- > 0; cell /= shape->sizes[number])
            coordinates[number] = cell % shape->sizes[number];
        check(self, OTF2_GlobalDefWriter_WriteCartCoordinate(self->file, 0, seat->rank, (uint8_t)shape->dimensions,
                                                             coordinates));
    }
}

void rs_otf2_write_definitions(rs_otf2_writer *writer)
{
    definer self = {writer, writer->job->definitions, OTF2_Archive_GetGlobalDefWriter(writer->archive),
                    RS_MAP_OF(uint32_t), RS_MAP_OF(OTF2_SystemTreeNodeRef)};
    if (!rs_otf2_has(writer, self.file))
        return;
    check(&self, OTF2_GlobalDefWriter_WriteClockProperties(self.file, RS_SECOND, 0, (uint64_t)writer->end,
                                                           OTF2_UNDEFINED_TIMESTAMP));
    string(&self, "");
    check(&self, OTF2_GlobalDefWriter_WriteParadigm(self.file, OTF2_PARADIGM_MPI, string(&self, "MPI"),
                                                    OTF2_PARADIGM_CLASS_PROCESS));
    define_locations(&self);
    define_regions(&self);
    define_communicators(&self);
    define_metrics(&self);
    define_storage(&self);
    if (self.definitions->seats.count > 0)
        define_grid(&self);
    rs_map_release(&self.strings);
    rs_map_release(&self.nodes);
}
