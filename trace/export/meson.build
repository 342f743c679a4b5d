trace_sources += files('export.c', 'recording.c')
