zstd = dependency('libzstd')
trace_needs = [base_dep, zstd, dependency('otf2'), dependency('libxxhash')]
trace_args = []
trace_sources = files('definitions.c', 'format.c', 'moment.c', 'problems.c')
subdir('formats')
subdir('log')
subdir('mpi')
subdir('store')

trace_library = static_library('trace', trace_sources, c_args: strict + quick + trace_args, dependencies: trace_needs)
trace_dep = declare_dependency(link_with: trace_library, dependencies: trace_needs)
