trace_sources += files('catalog.c', 'decode.c', 'live.c', 'pack.c', 'packed.c', 'packer.c', 'reader.c', 'section.c',
  'survey.c', 'writer.c')
