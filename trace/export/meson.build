trace_sources += files('chrome.c', 'export.c', 'otf2.c', 'otf2_definitions.c', 'otf2_events.c', 'outflow.c', 'quoting.c',
  'recording.c', 'sddf.c')
