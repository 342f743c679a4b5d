trace_sources += files('ahead.c', 'backdrops.c', 'halves.c', 'import.c', 'importer.c', 'inflow.c', 'lines.c', 'playback.c',
  'ranks.c')
