#include "scenes/charts/layers.h"

#include "base/map.h"

typedef struct layout {
    rs_layers *layers;
    const rs_flow_node *nodes;
    size_t count;
    rs_map taken; /* the cells, by layer and lane */
} layout;

static rs_layer_place *place_of(const layout *self, const rs_flow_node *node)
{
    return &self->layers->places.items[node - self->nodes];
}

/* Each node lies beyond its inputs. A node may be written before them, so it takes several rounds. */
static void push_readers(const layout *self)
{
    for (bool moved = true; moved;) {
        moved = false;
        for (const rs_flow_node *node = self->nodes; node < self->nodes + self->count; node++) {
            rs_layer_place *place = place_of(self, node);
            for (size_t input = 0; input < RS_MOST_INPUTS && node->inputs[input]; input++) {
                uint32_t least = place_of(self, node->inputs[input])->layer + 1;
                moved = moved || place->layer < least;
                place->layer = RS_MAX(place->layer, least);
            }
            self->layers->layer_count = RS_MAX(self->layers->layer_count, place->layer + 1);
        }
    }
}

/* Takes the first lane from `lane` on that is free in these layers. */
static uint32_t take_lane(layout *self, uint32_t lane, uint32_t first_layer, uint32_t end_layer)
{
    for (uint32_t layer = first_layer; layer < end_layer;) {
        bool is_free = !rs_map_find(&self->taken, (uint64_t)layer << 32 | lane);
        layer = is_free ? layer + 1 : first_layer;
        lane += !is_free;
    }
    for (uint32_t layer = first_layer; layer < end_layer; layer++)
        rs_map_insert(&self->taken, (uint64_t)layer << 32 | lane);
    self->layers->lane_count = RS_MAX(self->layers->lane_count, lane + 1);
    return lane;
}

/* A chain keeps its lane, and a join goes on in the upper of its two. */
static void place_node(layout *self, const rs_flow_node *node)
{
    rs_layer_place *place = place_of(self, node);
    uint32_t wanted = node->inputs[0] ? UINT32_MAX : 0;
    for (size_t input = 0; input < RS_MOST_INPUTS && node->inputs[input]; input++) {
        const rs_layer_place *from = place_of(self, node->inputs[input]);
        place->link_lanes[input] = take_lane(self, from->lane, from->layer + 1, place->layer);
        wanted = RS_MIN(wanted, place->link_lanes[input]);
    }
    place->lane = take_lane(self, wanted, place->layer, place->layer + 1);
}

void rs_layers_arrange(rs_layers *layers, const rs_flow *flow)
{
    rs_layers_release(layers);
    layout self = {layers, flow->nodes.items, flow->nodes.count, RS_MAP_OF(bool)};
    for (size_t index = 0; index < self.count; index++)
        RS_ARRAY_PUSH(layers->places, (rs_layer_place){0});
    push_readers(&self);
    for (uint32_t layer = 0; layer < layers->layer_count; layer++)
        for (const rs_flow_node *node = self.nodes; node < self.nodes + self.count; node++)
            if (place_of(&self, node)->layer == layer)
                place_node(&self, node);
    rs_map_release(&self.taken);
}

void rs_layers_release(rs_layers *layers)
{
    RS_ARRAY_RELEASE(layers->places);
    *layers = (rs_layers){0};
}
