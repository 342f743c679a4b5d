trace_sources += files('chrome.c', 'export.c', 'outflow.c', 'quoting.c', 'recording.c', 'sddf.c')
if otf2.found()
  trace_sources += files('otf2.c', 'otf2_definitions.c', 'otf2_events.c')
endif
