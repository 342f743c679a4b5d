trace_sources += files('functions.c')
