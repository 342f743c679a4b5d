app_sources += files('finding.c', 'html.c', 'json.c', 'page.c', 'page_tables.c', 'report.c', 'requirement.c',
  'terminal.c')
if viewer
  app_sources += files('framing.c', 'media.c')
endif
