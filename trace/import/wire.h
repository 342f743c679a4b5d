/* Reads the fields of a binary file. Past the end of the bytes every field is zero, and `spent` is set. */
#pragma once

#include <string.h>

#include "base/units.h"

typedef struct rs_wire {
    const unsigned char *at;
    size_t left;
    bool spent;
    bool little; /* endian */
} rs_wire;

/* The same bytes from an offset on. */
static inline rs_wire rs_wire_from(rs_wire whole, uint64_t offset)
{
    if (offset >= whole.left)
        return (rs_wire){.spent = offset > whole.left || whole.spent, .little = whole.little};
    return (rs_wire){whole.at + offset, whole.left - offset, whole.spent, whole.little};
}

/* Steps over so many bytes, and returns them. */
static inline rs_wire rs_wire_take(rs_wire *wire, uint64_t size)
{
    rs_wire part = *wire;
    *wire = rs_wire_from(*wire, size);
    part.left = RS_MIN(part.left, size);
    part.spent = wire->spent;
    return part;
}

static inline uint64_t rs_wire_unsigned(rs_wire *wire, size_t size)
{
    rs_wire part = rs_wire_take(wire, size);
    uint64_t number = 0;
    for (size_t index = 0; index < size && !part.spent; index++)
        number = number << 8 | part.at[wire->little ? size - 1 - index : index];
    return number;
}

static inline uint32_t rs_wire_u16(rs_wire *wire)
{
    return (uint32_t)rs_wire_unsigned(wire, sizeof(uint16_t));
}

static inline uint32_t rs_wire_u32(rs_wire *wire)
{
    return (uint32_t)rs_wire_unsigned(wire, sizeof(uint32_t));
}

static inline int32_t rs_wire_i32(rs_wire *wire)
{
    return (int32_t)rs_wire_u32(wire);
}

static inline uint64_t rs_wire_u64(rs_wire *wire)
{
    return rs_wire_unsigned(wire, sizeof(uint64_t));
}

static inline double rs_wire_real(rs_wire *wire)
{
    uint64_t bits = rs_wire_u64(wire);
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

typedef struct rs_wire_name {
    char text[1024];
} rs_wire_name;

/* A field of so many bytes, up to its first zero. */
static inline rs_wire_name rs_wire_text(rs_wire *wire, size_t size)
{
    rs_wire part = rs_wire_take(wire, size);
    rs_wire_name name;
    size_t length = RS_MIN(part.left, sizeof name.text - 1);
    if (length > 0)
        memcpy(name.text, part.at, length);
    name.text[length] = '\0';
    return name;
}
