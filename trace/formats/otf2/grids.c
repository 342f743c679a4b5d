/* Turns Cartesian topologies into seats. Only those of MPI communicators count: Score-P also declares the machine, and
 * processes by threads. */
#include "trace/formats/otf2/collected.h"

typedef struct rs_otf2_found_coordinates {
    OTF2_CartTopologyRef topology;
    uint32_t position; /* in the topology's communicator */
    uint32_t values[RS_GRID_DIMENSIONS];
} found_coordinates;

static OTF2_CallbackCode on_dimension(void *user, OTF2_CartDimensionRef id, OTF2_StringRef name, uint32_t size,
                                      OTF2_CartPeriodicity periodicity)
{
    rs_otf2_collected *all = user;
    *(rs_otf2_dimension *)rs_map_insert(&all->dimensions, id) =
        (rs_otf2_dimension){size, periodicity == OTF2_CART_PERIODIC_TRUE};
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_topology(void *user, OTF2_CartTopologyRef id, OTF2_StringRef name,
                                     OTF2_CommRef communicator, uint8_t count, const OTF2_CartDimensionRef *dimensions)
{
    rs_otf2_collected *all = user;
    if (count > RS_GRID_DIMENSIONS)
        return OTF2_CALLBACK_SUCCESS;
    rs_otf2_topology *topology = rs_map_insert(&all->topologies, id);
    *topology = (rs_otf2_topology){communicator, count};
    for (size_t dimension = 0; dimension < count; dimension++)
        topology->dimensions[dimension] = dimensions[dimension];
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_coordinates(void *user, OTF2_CartTopologyRef topology, uint32_t position, uint8_t count,
                                        const uint32_t *values)
{
    rs_otf2_collected *all = user;
    found_coordinates found = {topology, position};
    for (size_t dimension = 0; dimension < count && dimension < RS_GRID_DIMENSIONS; dimension++)
        found.values[dimension] = values[dimension];
    RS_ARRAY_PUSH(all->coordinates, found);
    return OTF2_CALLBACK_SUCCESS;
}

void rs_otf2_collect_grids(OTF2_GlobalDefReaderCallbacks *callbacks)
{
    OTF2_GlobalDefReaderCallbacks_SetCartDimensionCallback(callbacks, on_dimension);
    OTF2_GlobalDefReaderCallbacks_SetCartTopologyCallback(callbacks, on_topology);
    OTF2_GlobalDefReaderCallbacks_SetCartCoordinateCallback(callbacks, on_coordinates);
}

static bool find_seat(const rs_otf2_collected *all, const found_coordinates *found, rs_grid_seat *seat)
{
    const rs_otf2_topology *topology = rs_map_find(&all->topologies, found->topology);
    const rs_otf2_communicator *communicator =
        topology ? rs_map_find(&all->archive->communicators, topology->communicator) : NULL;
    if (!communicator || found->position >= communicator->sides[0].count)
        return false;
    *seat = (rs_grid_seat){found->topology, {topology->count}, communicator->sides[0].members[found->position]};
    for (uint32_t number = 0; number < topology->count; number++) {
        const rs_otf2_dimension *dimension = rs_map_find(&all->dimensions, topology->dimensions[number]);
        if (!dimension || found->values[number] >= dimension->size)
            return false;
        seat->shape.sizes[number] = dimension->size;
        seat->shape.periodic |= dimension->periodic ? 1U << number : 0;
        seat->cell = seat->cell * dimension->size + found->values[number];
    }
    return rs_grid_cell_count(&seat->shape) > 0;
}

void rs_otf2_resolve_grids(const rs_otf2_collected *all, rs_definitions *definitions)
{
    for (size_t index = 0; index < all->coordinates.count; index++) {
        rs_grid_seat seat;
        if (find_seat(all, &all->coordinates.items[index], &seat))
            RS_ARRAY_PUSH(definitions->seats, seat);
    }
}
