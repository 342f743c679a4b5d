trace_sources += files('catalog.c', 'decode.c', 'live.c', 'pack.c', 'packed.c', 'packer.c', 'polls.c', 'reader.c', 'section.c',
  'survey.c', 'writer.c')
