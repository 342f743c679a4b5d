#include "base/assets.h"

#include <string.h>

const rs_asset *rs_asset_find(const char *name)
{
    for (const rs_asset *asset = rs_assets; asset->name; asset++)
        if (strcmp(asset->name, name) == 0)
            return asset;
    return NULL;
}
