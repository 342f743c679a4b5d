zstd = dependency('libzstd')
# A cluster that only records need not read JSON.
yajl = dependency('yajl', required: viewer)
trace_needs = [base_dep, zstd, dependency('zlib'), yajl, dependency('otf2'), dependency('libxxhash')]
trace_args = ['-DRS_HAVE_YAJL=@0@'.format(yajl.found().to_int())]
trace_sources = files('definitions.c', 'facts.c', 'format.c', 'moment.c', 'problems.c', 'sample.c')
subdir('export')
subdir('formats')
subdir('import')
subdir('log')
subdir('mpi')
subdir('store')

trace_library = static_library('trace', trace_sources, c_args: strict + quick + trace_args, dependencies: trace_needs)
trace_dep = declare_dependency(link_with: trace_library, dependencies: trace_needs)
