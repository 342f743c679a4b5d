/* The files of assets/, which are built into the program. */
#pragma once

#include <stddef.h>

typedef struct rs_asset {
    const char *name;  /* folder and file: "shaders/label.vert" */
    const char *bytes; /* followed by a zero, so a text is a string */
    size_t size;
} rs_asset;

/* Ends with a zero entry. */
extern const rs_asset rs_assets[];

/* Null if there is none of that name. */
const rs_asset *rs_asset_find(const char *name);
