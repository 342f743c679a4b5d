zstd = dependency('libzstd')
# A cluster that only records need have none of these.
yajl = dependency('yajl', required: viewer)
zlib = dependency('zlib', required: viewer)
otf2 = dependency('otf2', required: viewer)
xxhash = dependency('libxxhash', required: viewer)
summary({'OTF2': otf2.found(), 'Chrome JSON (yajl)': yajl.found(), 'gzip (zlib)': zlib.found(),
  'Indexes that full builds open (xxhash)': xxhash.found()}, bool_yn: true)
trace_needs = [base_dep, zstd, yajl, zlib, otf2, xxhash]
trace_args = []
foreach name, library : {'YAJL': yajl, 'ZLIB': zlib, 'OTF2': otf2, 'XXHASH': xxhash}
  trace_args += '-DRS_HAVE_@0@=@1@'.format(name, library.found().to_int())
endforeach
trace_sources = files('definitions.c', 'facts.c', 'format.c', 'moment.c', 'problems.c', 'sample.c')
subdir('export')
subdir('formats')
subdir('import')
subdir('log')
subdir('mpi')
subdir('store')

trace_library = static_library('trace', trace_sources, c_args: strict + quick + trace_args, dependencies: trace_needs)
trace_dep = declare_dependency(link_with: trace_library, dependencies: trace_needs)
