/* The formats of other tools that are read through trace/import/. */
#pragma once

#include "trace/format.h"

extern const rs_format rs_format_alog;
extern const rs_format rs_format_chrome;
extern const rs_format rs_format_clog;
extern const rs_format rs_format_clog2;
extern const rs_format rs_format_paje;
extern const rs_format rs_format_paraver;
extern const rs_format rs_format_sddf;
extern const rs_format rs_format_slog1;
extern const rs_format rs_format_slog2;

/* unpacking.c: a recording or an OTF2 archive whose files are compressed. */
const rs_format *rs_format_unpacking(const rs_format *format);

/* strangers.c: says why the path is not read, and what it is if that is known. */
void rs_format_refuse(const rs_format_sample *sample, rs_error *error);
