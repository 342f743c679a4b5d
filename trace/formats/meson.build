trace_sources += files('otf2/definitions.c', 'otf2/events.c', 'otf2/files.c', 'otf2/otf2.c', 'otf2/records.c',
  'otf2/grids.c', 'otf2/markers.c', 'otf2/metrics.c')
