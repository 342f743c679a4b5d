/* A field with few values, as after rounding, is a list of them and a byte a cell. Any other is four runs of bytes. */
#include "reduce/remote/planes.h"

#include <string.h>

enum { FIELD_BYTES = 4, MOST_VALUES = 256, SLOT_BITS = 11 };

static const uint32_t SCATTERING = 0x9e3779b1;

typedef struct plane {
    unsigned char *first;
    size_t count;
    size_t stride;
} plane;

typedef struct palette {
    size_t count; /* 0 where there are too many */
    uint32_t values[MOST_VALUES];
} palette;

static uint32_t get(plane field, size_t index)
{
    uint32_t value;
    memcpy(&value, field.first + index * field.stride, FIELD_BYTES);
    return value;
}

static void set(plane field, size_t index, uint32_t value)
{
    memcpy(field.first + index * field.stride, &value, FIELD_BYTES);
}

static palette find_palette(plane field, unsigned char *places)
{
    palette found = {0};
    uint16_t slots[1 << SLOT_BITS] = {0}; /* places, from one */
    for (size_t index = 0; index < field.count; index++) {
        uint32_t value = get(field, index);
        size_t slot = value * SCATTERING >> (32 - SLOT_BITS);
        while (slots[slot] && found.values[slots[slot] - 1] != value)
            slot = (slot + 1) % RS_COUNT(slots);
        if (!slots[slot] && found.count == MOST_VALUES)
            return (palette){0};
        if (!slots[slot]) {
            found.values[found.count++] = value;
            slots[slot] = (uint16_t)found.count;
        }
        places[index] = (unsigned char)(slots[slot] - 1);
    }
    return found;
}

static size_t bytes_a_cell(const palette *known)
{
    return known->count == 0 ? FIELD_BYTES : known->count > 1;
}

static void code_palette(rs_codec *codec, palette *known)
{
    known->count = rs_code_count(codec, known->count, MOST_VALUES);
    for (size_t place = 0; place < known->count; place++)
        RS_CODE(codec, known->values[place]);
}

static void write_plane(rs_codec *codec, plane field)
{
    unsigned char *places = rs_reallocate(NULL, field.count, 1);
    palette known = find_palette(field, places);
    code_palette(codec, &known);
    unsigned char *bytes = rs_code_bytes(codec, field.count * bytes_a_cell(&known));
    if (known.count > 1)
        memcpy(bytes, places, field.count);
    for (size_t index = 0; known.count == 0 && index < field.count; index++)
        for (size_t byte = 0; byte < FIELD_BYTES; byte++)
            bytes[byte * field.count + index] = (unsigned char)(get(field, index) >> 8 * byte);
    free(places);
}

static void read_plane(rs_codec *codec, plane field)
{
    palette known = {0};
    code_palette(codec, &known);
    const unsigned char *bytes = rs_code_bytes(codec, field.count * bytes_a_cell(&known));
    for (size_t index = 0; bytes && index < field.count; index++) {
        uint32_t value = known.values[known.count > 1 ? bytes[index] : 0];
        for (size_t byte = 0; known.count == 0 && byte < FIELD_BYTES; byte++)
            value |= (uint32_t)bytes[byte * field.count + index] << 8 * byte;
        set(field, index, value);
    }
}

void rs_code_planes(rs_codec *codec, void *items, size_t count, size_t item_size)
{
    for (size_t offset = 0; count > 0 && offset < item_size; offset += FIELD_BYTES)
        (codec->reads ? read_plane : write_plane)(codec, (plane){(unsigned char *)items + offset, count, item_size});
}
