/* The cells of a grid as bytes that compress well: each field of all cells in turn. */
#pragma once

#include "reduce/remote/codec.h"

/* Items that are made of fields of four bytes. A reader has allocated them. */
void rs_code_planes(rs_codec *codec, void *items, size_t count, size_t item_size);
