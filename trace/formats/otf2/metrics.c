/* Turns the definitions of metrics into counters. */
#include <math.h>
#include <string.h>

#include "trace/formats/otf2/collected.h"

typedef struct rs_otf2_found_member {
    OTF2_MetricMemberRef id;
    OTF2_StringRef name;
    OTF2_StringRef unit;
    OTF2_MetricMode mode;
    double scale;
} found_member;

typedef struct rs_otf2_found_class {
    OTF2_MetricRef id;
    uint32_t count;
    const OTF2_MetricMemberRef *members;
} found_class;

typedef struct rs_otf2_found_instance {
    OTF2_MetricRef id;
    OTF2_MetricRef of_class;
    OTF2_MetricScope scope_kind;
    uint64_t scope;
} found_instance;

static OTF2_CallbackCode on_member(void *user, OTF2_MetricMemberRef id, OTF2_StringRef name, OTF2_StringRef description,
                                   OTF2_MetricType type, OTF2_MetricMode mode, OTF2_Type value_type, OTF2_Base base,
                                   int64_t exponent, OTF2_StringRef unit)
{
    rs_otf2_collected *all = user;
    double scale = pow(base == OTF2_BASE_BINARY ? 2 : 10, (double)exponent);
    RS_ARRAY_PUSH(all->members, (found_member){id, name, unit, mode, scale});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_class(void *user, OTF2_MetricRef id, uint8_t count, const OTF2_MetricMemberRef *members,
                                  OTF2_MetricOccurrence occurrence, OTF2_RecorderKind recorder)
{
    rs_otf2_collected *all = user;
    OTF2_MetricMemberRef *kept = RS_ARENA_NEW(&all->memory, OTF2_MetricMemberRef, count);
    for (size_t member = 0; member < count; member++)
        kept[member] = members[member];
    RS_ARRAY_PUSH(all->classes, (found_class){id, count, kept});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_instance(void *user, OTF2_MetricRef id, OTF2_MetricRef of_class, OTF2_LocationRef recorder,
                                     OTF2_MetricScope scope_kind, uint64_t scope)
{
    rs_otf2_collected *all = user;
    RS_ARRAY_PUSH(all->instances, (found_instance){id, of_class, scope_kind, scope});
    return OTF2_CALLBACK_SUCCESS;
}

void rs_otf2_collect_metrics(OTF2_GlobalDefReaderCallbacks *callbacks)
{
    OTF2_GlobalDefReaderCallbacks_SetMetricMemberCallback(callbacks, on_member);
    OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback(callbacks, on_class);
    OTF2_GlobalDefReaderCallbacks_SetMetricInstanceCallback(callbacks, on_instance);
}

static rs_counter_definition describe(const rs_otf2_collected *all, const found_member *member)
{
    rs_counter_definition counter = {rs_otf2_string(all, member->name), rs_otf2_string(all, member->unit)};
    /* Score-P's way of saying that there is none. */
    if (strcmp(counter.unit, "#") == 0)
        counter.unit = "";
    unsigned timing = member->mode & OTF2_METRIC_TIMING_MASK;
    if (timing == OTF2_METRIC_TIMING_LAST)
        counter.timing = RS_TIMING_SINCE_LAST;
    else if (timing == OTF2_METRIC_TIMING_NEXT)
        counter.timing = RS_TIMING_UNTIL_NEXT;
    unsigned value = member->mode & OTF2_METRIC_VALUE_MASK;
    if (value == OTF2_METRIC_VALUE_ABSOLUTE)
        counter.kind = RS_COUNTER_LEVEL;
    else if (value == OTF2_METRIC_VALUE_RELATIVE || counter.timing != RS_TIMING_POINT)
        counter.kind = RS_COUNTER_INCREMENT;
    return counter;
}

static void resolve_class(rs_otf2_archive *archive, const found_class *found, const rs_map *known)
{
    rs_otf2_member *members = RS_ARENA_NEW(&archive->memory, rs_otf2_member, found->count);
    for (size_t place = 0; place < found->count; place++) {
        const rs_otf2_member *member = rs_map_find(known, found->members[place]);
        members[place] = member ? *member : (rs_otf2_member){RS_NONE};
    }
    *(rs_otf2_metric *)rs_map_insert(&archive->metrics, found->id) = (rs_otf2_metric){members, found->count, RS_NONE};
}

void rs_otf2_resolve_metrics(const rs_otf2_collected *all, rs_definitions *definitions)
{
    rs_map members = RS_MAP_OF(rs_otf2_member);
    for (size_t index = 0; index < all->members.count; index++) {
        const found_member *found = &all->members.items[index];
        *(rs_otf2_member *)rs_map_insert(&members, found->id) =
            (rs_otf2_member){rs_definitions_counter(definitions, describe(all, found)), found->scale};
    }
    for (size_t index = 0; index < all->classes.count; index++)
        resolve_class(all->archive, &all->classes.items[index], &members);
    for (size_t index = 0; index < all->instances.count; index++) {
        const found_instance *found = &all->instances.items[index];
        const rs_otf2_metric *of_class = rs_map_find(&all->archive->metrics, found->of_class);
        if (!of_class)
            continue;
        rs_otf2_metric instance = *of_class;
        instance.rank = rs_otf2_rank_of_scope(all, found->scope_kind, found->scope);
        *(rs_otf2_metric *)rs_map_insert(&all->archive->metrics, found->id) = instance;
    }
    rs_map_release(&members);
}
