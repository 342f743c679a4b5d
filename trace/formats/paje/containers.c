#include "trace/formats/paje/containers.h"

/* Processes without a number of their own follow those that have one. */
#define FIRST_UNNUMBERED (UINT64_C(1) << 32)

rs_paje_world rs_paje_world_for(rs_import *import)
{
    return (rs_paje_world){import, RS_MAP_OF(rs_paje_type), RS_MAP_OF(const char *), RS_MAP_OF(uint32_t)};
}

void rs_paje_world_release(rs_paje_world *world)
{
    rs_map_release(&world->types);
    rs_map_release(&world->values);
    rs_map_release(&world->container_numbers);
    RS_ARRAY_RELEASE(world->containers);
    RS_ARRAY_RELEASE(world->lanes);
}

static const char *keep(const rs_paje_world *world, const char *text)
{
    return rs_arena_text(&world->import->texts, text, strnlen(text, RS_NAME_LIMIT));
}

/* Files it under its name, unless that is taken, and under its alias. */
static void enrol(rs_map *things, uint64_t scope, const rs_paje_record *record, const void *thing)
{
    uint64_t key = rs_hash_word(scope, record->fields[RS_PAJE_NAME]);
    const char *alias = record->fields[RS_PAJE_ALIAS];
    if (!*alias || !rs_map_find(things, key))
        memcpy(rs_map_insert(things, key), thing, things->value_size);
    if (*alias)
        memcpy(rs_map_insert(things, rs_hash_word(scope, alias)), thing, things->value_size);
}

void rs_paje_define_type(rs_paje_world *world, const rs_paje_record *record)
{
    const char *alias = record->fields[RS_PAJE_ALIAS];
    const char *name = record->fields[RS_PAJE_NAME];
    enrol(&world->types, 0, record, &(rs_paje_type){rs_hash_word(0, *alias ? alias : name), keep(world, name)});
}

rs_paje_type rs_paje_type_of(rs_paje_world *world, const char *reference)
{
    uint64_t key = rs_hash_word(0, reference);
    const rs_paje_type *known = rs_map_find(&world->types, key);
    return known ? *known : (rs_paje_type){key, reference};
}

void rs_paje_define_value(rs_paje_world *world, const rs_paje_record *record)
{
    const char *name = keep(world, record->fields[RS_PAJE_NAME]);
    enrol(&world->values, rs_paje_type_of(world, record->fields[RS_PAJE_TYPE]).identity, record, &name);
}

const char *rs_paje_value_of(const rs_paje_world *world, rs_paje_type type, const char *reference)
{
    const char *const *name = rs_map_find(&world->values, rs_hash_word(type.identity, reference));
    return name ? *name : reference;
}

/* "rank-3" of SimGrid, "P#3" of EZTrace, "MPI Rank 3" and their like. */
static bool names_a_rank(const char *name, int64_t *rank)
{
    static const char *const words[] = {"rank", "MPI rank", "P#", "process"};
    for (size_t index = 0; index < RS_COUNT(words); index++) {
        if (strncasecmp(name, words[index], strlen(words[index])) != 0)
            continue;
        const char *rest = name + strlen(words[index]);
        rest += strspn(rest, " -_#");
        if (rs_is_digit(*rest) && rs_scan_integer(&rest, rank) && !*rest && (uint64_t)*rank < FIRST_UNNUMBERED)
            return true;
    }
    return false;
}

static uint32_t add_container(rs_paje_world *world, const char *name, const char *type, uint32_t parent)
{
    if (world->containers.count == RS_LOCATION_LIMIT) {
        world->import->overflows = true;
        return 0;
    }
    uint32_t number = (uint32_t)world->containers.count;
    rs_paje_container made = {keep(world, name), parent,  number, FIRST_UNNUMBERED + number,
                              INT64_MAX,         RS_NONE, RS_NONE};
    const rs_paje_container *owner =
        parent == RS_NONE ? NULL : &world->containers.items[world->containers.items[parent].owner];
    made.is_host = strcasestr(type, "host") || strcasestr(type, "machine") || strcasecmp(type, "node") == 0;
    int64_t rank;
    if (names_a_rank(name, &rank)) {
        made.is_process = true;
        made.process = (uint64_t)rank;
    } else if (strcasecmp(type, "Program") == 0 || strcasecmp(type, "Process") == 0) {
        made.is_process = true;
    } else if (owner && owner->is_process) {
        made.owner = owner->owner;
        made.process = owner->process;
    }
    RS_ARRAY_PUSH(world->containers, made);
    return number;
}

uint32_t rs_paje_container_of(rs_paje_world *world, const char *reference)
{
    uint64_t key = rs_hash_word(0, reference);
    const uint32_t *known = rs_map_find(&world->container_numbers, key);
    if (known)
        return *known;
    return *(uint32_t *)rs_map_insert(&world->container_numbers, key) = add_container(world, reference, "", RS_NONE);
}

void rs_paje_create(rs_paje_world *world, const rs_paje_record *record)
{
    const char *alias = record->fields[RS_PAJE_ALIAS];
    const char *name = record->fields[RS_PAJE_NAME];
    const uint32_t *used = rs_map_find(&world->container_numbers, rs_hash_word(0, *alias ? alias : name));
    /* A file that is out of order has used it already. */
    if (used && world->containers.items[*used].parent == RS_NONE && world->containers.items[*used].lane != RS_NONE)
        return;
    uint32_t parent = rs_paje_container_of(world, record->fields[RS_PAJE_CONTAINER]);
    uint32_t number = add_container(world, name, rs_paje_type_of(world, record->fields[RS_PAJE_TYPE]).name, parent);
    enrol(&world->container_numbers, 0, record, &number);
    /* StarPU lists its programs in the order of its input files, and has the rank in the alias: "3_p". */
    int64_t rank;
    if (world->containers.items[number].is_process && rs_scan_integer(&alias, &rank) && strcmp(alias, "_p") == 0 &&
        (uint64_t)rank < FIRST_UNNUMBERED)
        world->containers.items[number].process = (uint64_t)rank;
}

uint32_t rs_paje_lane_of(rs_paje_world *world, uint32_t container, const rs_paje_type *type)
{
    enum { HIGHEST_SPOKEN_FOR = 16 };
    rs_import *import = world->import;
    rs_paje_container *containers = world->containers.items;
    rs_paje_container *own = &containers[container];
    size_t known = import->lanes.count;
    uint32_t number = rs_import_lane(import, own->process, rs_hash_mix(container, type ? type->identity : 0));
    if (number < known)
        return number;
    rs_lane *lane = rs_import_lane_at(import, number);
    lane->order = container;
    lane->name =
        type && own->lane != RS_NONE ? rs_arena_format(&import->texts, "%s: %s", own->name, type->name) : own->name;
    /* SimGrid can put each rank in its host. */
    uint32_t host = containers[own->owner].parent;
    if (containers[own->owner].is_process && host != RS_NONE && containers[host].is_host)
        lane->node = containers[host].name;
    if (!type)
        return number;
    RS_ARRAY_PUSH(world->lanes, (rs_paje_lane){container, number});
    own->lane = own->lane == RS_NONE ? number : own->lane;
    for (uint32_t above = container, steps = 0;
         above != RS_NONE && containers[above].process == own->process && steps < HIGHEST_SPOKEN_FOR;
         above = containers[above].parent, steps++)
        containers[above].spokesman = containers[above].spokesman == RS_NONE ? number : containers[above].spokesman;
    return number;
}

uint32_t rs_paje_link_lane(const rs_paje_world *world, uint32_t container)
{
    const rs_paje_container *own = &world->containers.items[container];
    return own->lane != RS_NONE ? own->lane : own->spokesman;
}

void rs_paje_end_lanes(rs_paje_world *world, rs_time end)
{
    rs_paje_container *containers = world->containers.items;
    for (rs_paje_container *own = containers; own && own < containers + world->containers.count; own++)
        own->destroyed = RS_MIN(own->destroyed, own->parent == RS_NONE ? end : containers[own->parent].destroyed);
    for (size_t index = 0; containers && index < world->lanes.count; index++)
        rs_import_lane_at(world->import, world->lanes.items[index].lane)->end =
            containers[world->lanes.items[index].container].destroyed;
}
