reduce_library = static_library('reduce',
  files('pipeline.c', 'ranks.c', 'table.c'),
  files('modules/counts.c', 'modules/efficiency.c', 'modules/matrix.c', 'modules/messages.c', 'modules/modules.c',
    'modules/profile.c', 'modules/ranks.c'),
  files('query/abnormal.c', 'query/asker.c', 'query/grid.c', 'query/messages.c', 'query/query.c', 'query/source.c', 'query/spans.c'),
  c_args: strict, dependencies: trace_dep)
reduce_dep = declare_dependency(link_with: reduce_library, dependencies: trace_dep)
