if otf2.found()
  trace_sources += files('otf2/accesses.c', 'otf2/contexts.c', 'otf2/definitions.c', 'otf2/events.c', 'otf2/files.c',
    'otf2/grids.c', 'otf2/markers.c', 'otf2/metrics.c', 'otf2/otf2.c', 'otf2/records.c', 'otf2/tasks.c')
endif
trace_sources += files('mpe/alog.c', 'mpe/clog.c', 'mpe/clog2.c', 'mpe/slog1.c', 'mpe/slog2.c', 'mpe/states.c',
  'paje/containers.c', 'paje/header.c', 'paje/links.c', 'paje/paje.c',
  'paraver/meanings.c', 'paraver/names.c', 'paraver/objects.c', 'paraver/paraver.c',
  'sddf/meanings.c', 'sddf/packets.c', 'sddf/sddf.c', 'strangers.c', 'unpacking.c')
if yajl.found()
  trace_sources += files('chrome/chrome.c', 'chrome/collectives.c', 'chrome/events.c')
endif
