/* Reads the global definitions. They may come in any order, so all are collected before any is resolved. */
#include <string.h>

#include "trace/formats/otf2/collected.h"
#include "trace/mpi/functions.h"

/* Of the system tree, whose parents a damaged file may make a circle of. */
enum { MOST_TREE_LEVELS = 32 };

typedef struct rs_otf2_found_region {
    OTF2_RegionRef id;
    OTF2_StringRef name;
    OTF2_RegionRole role;
    OTF2_Paradigm paradigm;
    OTF2_StringRef file;
    uint32_t first_line;
    uint32_t last_line;
} region;

typedef struct tree_node {
    OTF2_StringRef name;
    OTF2_SystemTreeNodeRef parent;
    bool has_process;
    OTF2_LocationGroupRef process; /* the first on it or below it */
} tree_node;

typedef struct process {
    OTF2_LocationGroupType type;
    OTF2_SystemTreeNodeRef node;
    OTF2_LocationGroupRef creator;
    uint32_t rank;
    bool has_main;
} process;

typedef struct rs_otf2_found_location {
    OTF2_LocationRef id; /* first, so that locations are sorted and searched as numbers */
    OTF2_StringRef name;
    OTF2_LocationType type;
    OTF2_LocationGroupRef process;
    uint64_t events;
    bool main;
} location;

typedef struct rs_otf2_found_communicator {
    OTF2_CommRef id;
    OTF2_GroupRef sides[2];
    OTF2_StringRef name;
} communicator;

typedef rs_otf2_collected collected;

static OTF2_CallbackCode on_clock(void *user, uint64_t resolution, uint64_t offset, uint64_t length, uint64_t date)
{
    collected *all = user;
    all->archive->ticks_a_second = resolution;
    all->archive->first_tick = offset;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *user, OTF2_StringRef id, const char *text)
{
    collected *all = user;
    *(const char **)rs_map_insert(&all->strings, id) = rs_arena_text(&all->memory, text, strlen(text));
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_node(void *user, OTF2_SystemTreeNodeRef id, OTF2_StringRef name, OTF2_StringRef kind,
                                 OTF2_SystemTreeNodeRef parent)
{
    collected *all = user;
    *(tree_node *)rs_map_insert(&all->nodes, id) = (tree_node){name, parent};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_process(void *user, OTF2_LocationGroupRef id, OTF2_StringRef name,
                                    OTF2_LocationGroupType type, OTF2_SystemTreeNodeRef node,
                                    OTF2_LocationGroupRef creator)
{
    collected *all = user;
    *(process *)rs_map_insert(&all->processes, id) = (process){type, node, creator, RS_NONE};
    RS_ARRAY_PUSH(all->process_ids, id);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_location(void *user, OTF2_LocationRef id, OTF2_StringRef name, OTF2_LocationType type,
                                     uint64_t events, OTF2_LocationGroupRef owner)
{
    collected *all = user;
    RS_ARRAY_PUSH(all->locations, (location){id, name, type, owner, events});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_region(void *user, OTF2_RegionRef id, OTF2_StringRef name, OTF2_StringRef canonical,
                                   OTF2_StringRef description, OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t first_line, uint32_t last_line)
{
    collected *all = user;
    RS_ARRAY_PUSH(all->regions, (region){id, name, role, paradigm, file, first_line, last_line});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_group(void *user, OTF2_GroupRef id, OTF2_StringRef name, OTF2_GroupType type,
                                  OTF2_Paradigm paradigm, OTF2_GroupFlag flags, uint32_t count, const uint64_t *members)
{
    collected *all = user;
    if (paradigm != OTF2_PARADIGM_MPI && paradigm != OTF2_PARADIGM_SHMEM)
        return OTF2_CALLBACK_SUCCESS;
    bool is_world = type == OTF2_GROUP_TYPE_COMM_LOCATIONS;
    if (is_world && paradigm == OTF2_PARADIGM_MPI && all->world.count == 0)
        for (uint32_t member = 0; member < count; member++)
            RS_ARRAY_PUSH(all->world, members[member]);
    uint32_t *ranks = RS_ARENA_NEW(&all->archive->memory, uint32_t, count);
    for (uint32_t member = 0; member < count; member++)
        ranks[member] = is_world ? member : (uint32_t)RS_MIN(members[member], RS_NONE);
    *(rs_otf2_group *)rs_map_insert(&all->groups, id) = (rs_otf2_group){
        .members = ranks,
        .count = count,
        .self = type == OTF2_GROUP_TYPE_COMM_SELF,
        .global = (flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS) != 0,
        .mpi = paradigm == OTF2_PARADIGM_MPI,
    };
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_intercommunicator(void *user, OTF2_CommRef id, OTF2_StringRef name, OTF2_GroupRef one,
                                              OTF2_GroupRef other, OTF2_CommRef common, OTF2_CommFlag flags)
{
    collected *all = user;
    RS_ARRAY_PUSH(all->communicators, (communicator){id, {one, other}, name});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_communicator(void *user, OTF2_CommRef id, OTF2_StringRef name, OTF2_GroupRef group,
                                         OTF2_CommRef parent, OTF2_CommFlag flags)
{
    return on_intercommunicator(user, id, name, group, OTF2_UNDEFINED_GROUP, parent, flags);
}

static OTF2_CallbackCode on_window(void *user, OTF2_RmaWinRef id, OTF2_StringRef name, OTF2_CommRef owner,
                                   OTF2_RmaWinFlag flags)
{
    collected *all = user;
    *(OTF2_CommRef *)rs_map_insert(&all->archive->windows, id) = owner;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_context(void *user, OTF2_CallingContextRef id, OTF2_RegionRef function,
                                    OTF2_SourceCodeLocationRef line, OTF2_CallingContextRef parent)
{
    collected *all = user;
    *(rs_otf2_context *)rs_map_insert(&all->archive->contexts, id) = (rs_otf2_context){function, parent};
    return OTF2_CALLBACK_SUCCESS;
}

static bool collect(collected *all, OTF2_Reader *reader)
{
    OTF2_GlobalDefReader *definitions = OTF2_Reader_GetGlobalDefReader(reader);
    if (!definitions)
        return false;
    OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(callbacks, on_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(callbacks, on_string);
    OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(callbacks, on_node);
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(callbacks, on_process);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks, on_location);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(callbacks, on_region);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(callbacks, on_group);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(callbacks, on_communicator);
    OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(callbacks, on_intercommunicator);
    OTF2_GlobalDefReaderCallbacks_SetRmaWinCallback(callbacks, on_window);
    OTF2_GlobalDefReaderCallbacks_SetCallingContextCallback(callbacks, on_context);
    rs_otf2_collect_metrics(callbacks);
    rs_otf2_collect_grids(callbacks);
    uint64_t count;
    bool read = OTF2_Reader_RegisterGlobalDefCallbacks(reader, definitions, callbacks, all) == OTF2_SUCCESS &&
                OTF2_Reader_ReadAllGlobalDefinitions(reader, definitions, &count) == OTF2_SUCCESS;
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
    return read && all->archive->ticks_a_second > 0;
}

static const char *group_of(OTF2_Paradigm paradigm)
{
    static const char *const groups[] = {
        [OTF2_PARADIGM_OPENMP] = "OpenMP", [OTF2_PARADIGM_CUDA] = "CUDA",       [OTF2_PARADIGM_PTHREAD] = "Pthreads",
        [OTF2_PARADIGM_OMPSS] = "OmpSs",   [OTF2_PARADIGM_GASPI] = "GASPI",     [OTF2_PARADIGM_UPC] = "UPC",
        [OTF2_PARADIGM_SHMEM] = "SHMEM",   [OTF2_PARADIGM_OPENCL] = "OpenCL",   [OTF2_PARADIGM_HIP] = "HIP",
        [OTF2_PARADIGM_MPI] = "MPI",       [OTF2_PARADIGM_OPENACC] = "OpenACC", [OTF2_PARADIGM_KOKKOS] = "Kokkos",
    };
    return paradigm < RS_COUNT(groups) && groups[paradigm] ? groups[paradigm] : "user";
}

static rs_region_definition describe_region(const collected *all, const region *found)
{
    const char *name = rs_otf2_string(all, found->name);
    /* Score-P gives this paradigm also to the region that holds the whole program. */
    bool overhead = all->archive->ours && found->paradigm == OTF2_PARADIGM_MEASUREMENT_SYSTEM;
    if (overhead || strcmp(name, "TRACE BUFFER FLUSH") == 0)
        return (rs_region_definition){name, "tracer", RS_ACTIVITY_TRACER};
    if (rs_is_nccl_kernel(name))
        return (rs_region_definition){name, "NCCL", RS_ACTIVITY_MPI};
    /* Score-P's artificial MPI region PARALLEL holds the whole program. */
    bool mpi = found->paradigm == OTF2_PARADIGM_MPI && found->role != OTF2_REGION_ROLE_ARTIFICIAL;
    rs_region_definition defined = {name,
                                    mpi || found->paradigm != OTF2_PARADIGM_MPI ? group_of(found->paradigm) : "user",
                                    mpi ? RS_ACTIVITY_MPI : RS_ACTIVITY_COMPUTING};
    /* Without a line, tracers give a word such as "MPI" for the file. */
    if (found->first_line > 0 && found->first_line != OTF2_UNDEFINED_UINT32)
        defined.place = (rs_code_place){rs_otf2_string(all, found->file), found->first_line,
                                        found->last_line == OTF2_UNDEFINED_UINT32 ? 0 : found->last_line};
    return defined;
}

/* MPI's own numbering comes first. Processes that it leaves out follow in the order of their ids. */
static uint32_t number_ranks(collected *all)
{
    uint32_t rank_count = 0;
    for (; rank_count < all->world.count; rank_count++) {
        location *first = bsearch(&all->world.items[rank_count], all->locations.items, all->locations.count,
                                  sizeof(location), rs_compare_uint64);
        process *owner = first ? rs_map_find(&all->processes, first->process) : NULL;
        if (owner && owner->rank == RS_NONE) {
            owner->rank = rank_count;
            first->main = owner->has_main = true;
        }
    }
    qsort(all->process_ids.items, all->process_ids.count, sizeof(uint64_t), rs_compare_uint64);
    for (size_t index = 0; index < all->process_ids.count; index++) {
        process *other = rs_map_find(&all->processes, all->process_ids.items[index]);
        if (other->rank == RS_NONE && other->type != OTF2_LOCATION_GROUP_TYPE_ACCELERATOR)
            other->rank = rank_count++;
    }
    /* An archive of devices alone. */
    for (size_t index = 0, count = rank_count ? 0 : all->process_ids.count; index < count; index++)
        ((process *)rs_map_find(&all->processes, all->process_ids.items[index]))->rank = rank_count++;
    return rank_count;
}

/* A device belongs to the process that made it. */
static const process *owner_of(const collected *all, uint64_t id)
{
    const process *owner = rs_map_find(&all->processes, id);
    return owner && owner->rank == RS_NONE ? rs_map_find(&all->processes, owner->creator) : owner;
}

static void claim_nodes(collected *all, OTF2_LocationGroupRef id, OTF2_SystemTreeNodeRef lowest)
{
    for (tree_node *node = rs_map_find(&all->nodes, lowest); node && !node->has_process;
         node = rs_map_find(&all->nodes, node->parent)) {
        node->has_process = true;
        node->process = id;
    }
}

static OTF2_LocationGroupRef nearest_process(const collected *all, OTF2_SystemTreeNodeRef id,
                                             OTF2_LocationGroupRef otherwise)
{
    const tree_node *node = rs_map_find(&all->nodes, id);
    for (unsigned level = 0; node && !node->has_process && level < MOST_TREE_LEVELS; level++)
        node = rs_map_find(&all->nodes, node->parent);
    return node && node->has_process ? node->process : otherwise;
}

/* A device that names no creator goes to the first process on its node, or else to the first of all. */
static void adopt_devices(collected *all)
{
    OTF2_LocationGroupRef first = OTF2_UNDEFINED_LOCATION_GROUP;
    for (size_t index = 0; index < all->process_ids.count; index++) {
        OTF2_LocationGroupRef id = (OTF2_LocationGroupRef)all->process_ids.items[index];
        const process *own = rs_map_find(&all->processes, id);
        if (own->rank == RS_NONE)
            continue;
        first = RS_MIN(first, id);
        claim_nodes(all, id, own->node);
    }
    for (size_t index = 0; index < all->process_ids.count; index++) {
        process *device = rs_map_find(&all->processes, all->process_ids.items[index]);
        const process *owner = owner_of(all, all->process_ids.items[index]);
        if (!owner || owner->rank == RS_NONE)
            device->creator = nearest_process(all, device->node, first);
    }
    for (location *stream = all->locations.items; stream < all->locations.items + all->locations.count; stream++)
        if (stream->type == OTF2_LOCATION_TYPE_ACCELERATOR_STREAM && !owner_of(all, stream->process))
            stream->process = first;
}

/* Without MPI's word, the first thread leads, even if a device's stream has a lower id. */
static void choose_main_threads(collected *all)
{
    for (location *thread = all->locations.items; thread < all->locations.items + all->locations.count; thread++) {
        process *owner = rs_map_find(&all->processes, thread->process);
        if (owner && owner->rank != RS_NONE && !owner->has_main && thread->type == OTF2_LOCATION_TYPE_CPU_THREAD)
            thread->main = owner->has_main = true;
    }
}

uint32_t rs_otf2_rank_of_scope(const collected *all, OTF2_MetricScope kind, uint64_t id)
{
    const process *owner = kind == OTF2_SCOPE_LOCATION_GROUP ? owner_of(all, id) : NULL;
    if (kind == OTF2_SCOPE_LOCATION) {
        const location *found =
            bsearch(&id, all->locations.items, all->locations.count, sizeof(location), rs_compare_uint64);
        owner = found ? owner_of(all, found->process) : NULL;
    }
    return owner ? owner->rank : RS_NONE;
}

static void define_location(const collected *all, const location *found, rs_definitions *definitions)
{
    const process *owner = owner_of(all, found->process);
    const tree_node *node = owner ? rs_map_find(&all->nodes, owner->node) : NULL;
    uint32_t rank = owner && found->type != OTF2_LOCATION_TYPE_METRIC ? owner->rank : RS_NONE;
    rs_definitions_location(definitions, (rs_location_definition){
                                             .name = rs_otf2_string(all, found->name),
                                             .node = node ? rs_otf2_string(all, node->name) : NULL,
                                             .rank = rank,
                                             .main = found->main,
                                             .handle = all->archive->locations.count,
                                             .size = RS_MIN(found->events, UINT32_MAX),
                                         });
    RS_ARRAY_PUSH(all->archive->locations,
                  (rs_otf2_location){found->id, owner ? owner->rank : RS_NONE, found->events > 0});
}

static void define_communicator(const collected *all, const communicator *found, rs_definitions *definitions)
{
    const rs_otf2_group *one = rs_map_find(&all->groups, found->sides[0]);
    const rs_otf2_group *other = rs_map_find(&all->groups, found->sides[1]);
    if (!one)
        return;
    rs_otf2_communicator *defined = rs_map_insert(&all->archive->communicators, found->id);
    *defined = (rs_otf2_communicator){{*one, other ? *other : (rs_otf2_group){0}}};
    rs_definitions_communicator(definitions, (rs_communicator_definition){found->id, rs_otf2_string(all, found->name)});
    for (size_t side = 0; side < RS_COUNT(defined->sides); side++)
        for (uint32_t member = 0; member < defined->sides[side].count; member++)
            rs_definitions_members(definitions, found->id, (rs_rank_run){defined->sides[side].members[member], 1});
}

static void resolve(collected *all, rs_definitions *definitions)
{
    rs_otf2_archive *archive = all->archive;
    for (size_t index = 0; index < all->regions.count; index++) {
        const region *found = &all->regions.items[index];
        *(uint32_t *)rs_map_insert(&archive->regions, found->id) =
            rs_definitions_region(definitions, describe_region(all, found));
    }
    for (size_t index = 0; index < all->communicators.count; index++)
        define_communicator(all, &all->communicators.items[index], definitions);
    if (all->locations.count == 0 || all->process_ids.count == 0)
        return;
    qsort(all->locations.items, all->locations.count, sizeof(location), rs_compare_uint64);
    definitions->rank_count = archive->rank_count = number_ranks(all);
    adopt_devices(all);
    choose_main_threads(all);
    for (size_t index = 0; index < all->locations.count; index++)
        if (index == 0 || all->locations.items[index].id != all->locations.items[index - 1].id)
            define_location(all, &all->locations.items[index], definitions);
    rs_otf2_resolve_metrics(all, definitions);
    rs_otf2_resolve_grids(all, definitions);
}

bool rs_otf2_read_definitions(rs_otf2_archive *archive, OTF2_Reader *reader, rs_definitions *definitions)
{
    collected all = {
        .archive = archive,
        .strings = RS_MAP_OF(const char *),
        .nodes = RS_MAP_OF(tree_node),
        .processes = RS_MAP_OF(process),
        .groups = RS_MAP_OF(rs_otf2_group),
        .dimensions = RS_MAP_OF(rs_otf2_dimension),
        .topologies = RS_MAP_OF(rs_otf2_topology),
    };
    bool read = collect(&all, reader);
    if (read)
        resolve(&all, definitions);
    if (definitions->rank_count > 0)
        rs_otf2_read_markers(&all, reader, definitions);
    rs_map_release(&all.strings);
    rs_map_release(&all.nodes);
    rs_map_release(&all.processes);
    rs_map_release(&all.groups);
    RS_ARRAY_RELEASE(all.process_ids);
    RS_ARRAY_RELEASE(all.world);
    RS_ARRAY_RELEASE(all.regions);
    RS_ARRAY_RELEASE(all.locations);
    RS_ARRAY_RELEASE(all.communicators);
    RS_ARRAY_RELEASE(all.members);
    RS_ARRAY_RELEASE(all.classes);
    RS_ARRAY_RELEASE(all.instances);
    rs_map_release(&all.dimensions);
    rs_map_release(&all.topologies);
    RS_ARRAY_RELEASE(all.coordinates);
    rs_arena_release(&all.memory);
    return read;
}
