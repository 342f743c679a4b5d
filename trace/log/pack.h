/* Compresses a live recording into one file. */
#pragma once

#include "trace/log/catalog.h"

/* `catalog` is the folder's, from rs_log_live_open. The folder stays as it is. A damaged stream stays cut. */
bool rs_log_pack(const char *folder, const rs_log_catalog *catalog, const char *path, rs_error *error);
