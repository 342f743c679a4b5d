subdir('findings')
subdir('flow')
subdir('machines')
subdir('modules')
subdir('patterns')
subdir('remote')
subdir('search')

version_argument = '-DRS_VERSION="@0@"'.format(meson.project_version())

reduce_library = static_library('reduce',
  files('options.c', 'pipeline.c', 'ranks.c', 'table.c'),
  files('calls.c', 'feed.c', 'filter.c', 'labels.c', 'ledger.c', 'ranges.c', 'terms.c'),
  files('compare/runs.c', 'compare/tables.c'),
  files('hang/inquiry.c', 'hang/rosters.c', 'hang/standstill.c', 'hang/wait_graph.c'),
  files('topology/inference.c', 'topology/links.c', 'topology/process_grid.c', 'topology/unshuffle.c'),
  files('query/plan.c', 'topology/embedding.c', 'topology/floor_plan.c'),
  files('expression.c', 'readings.c'),
  files('excerpt/excerpt.c', 'excerpt/placing.c', 'excerpt/traffic.c'),
  machine_sources,
  module_sources,
  finding_sources,
  files('sweep/charges.c', 'sweep/lateness.c', 'sweep/path.c', 'sweep/reader.c', 'sweep/steps.c', 'sweep/sweep.c',
    'sweep/tally.c'),
  pattern_sources,
  files('query/abnormal.c', 'query/asker.c', 'query/bundles.c', 'query/grid.c', 'query/messages.c', 'query/query.c',
    'query/sample.c', 'query/source.c', 'query/spans.c'),
  files('query/dataset.c', 'query/measure.c', 'query/metric.c', 'query/raster.c', 'query/routes.c', 'query/tables.c'),
  files('query/chords.c', 'query/collectives.c', 'query/gaps.c'),
  files('query/markers.c', 'query/step_book.c', 'query/steps.c', 'query/strays.c'),
  files('query/sieve.c', 'query/sifting.c'),
  flow_sources,
  remote_sources,
  search_sources,
  files('replay/agenda.c', 'replay/balance.c', 'replay/deadlock.c', 'replay/engine.c', 'replay/faults.c', 'replay/patterns.c',
    'replay/rank_grid.c', 'replay/synth.c', 'replay/meetings.c', 'replay/messages.c', 
    'replay/operations.c', 'replay/performance.c', 'replay/replay.c', 'replay/requests.c', 'replay/scribe.c',
    'replay/script.c', 'replay/series.c', 'replay/stalls.c'),
  c_args: strict + quick + [version_argument], dependencies: trace_dep)
reduce_dep = declare_dependency(link_with: reduce_library, dependencies: trace_dep)
