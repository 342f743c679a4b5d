trace_sources += files('alignment.c', 'binary.c', 'catalog.c', 'decode.c', 'live.c', 'meanings.c', 'named.c', 'pack.c',
  'packed.c', 'packer.c', 'polls.c', 'reader.c', 'section.c', 'sources.c', 'stretches.c', 'survey.c', 'untraced.c',
  'writer.c')

libdw = dependency('libdw', required: false)
summary('Source lines (libdw)', libdw.found(), bool_yn: true)
trace_needs += [libdw, cc.find_library('dl', required: false)]
trace_args += '-DRS_HAVE_LIBDW=@0@'.format(libdw.found().to_int())
