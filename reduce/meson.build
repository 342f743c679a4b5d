subdir('findings')
subdir('flow')
subdir('machines')
subdir('modules')
subdir('patterns')
subdir('remote')
subdir('search')

version_argument = '-DRS_VERSION="@0@"'.format(meson.project_version())

reduce_sources = files('calls.c', 'expression.c', 'feed.c', 'filter.c', 'labels.c', 'ledger.c', 'options.c',
  'pipeline.c', 'ranges.c', 'ranks.c', 'readings.c', 'table.c', 'terms.c',
  'compare/lines.c', 'compare/runs.c', 'compare/tables.c',
  'excerpt/excerpt.c', 'excerpt/placing.c', 'excerpt/traffic.c',
  'hang/blockage.c', 'hang/circle.c', 'hang/inquiry.c', 'hang/locks.c',
  'hang/rosters.c', 'hang/standstill.c', 'hang/wait_graph.c', 'hang/whereabouts.c',
  'query/abnormal.c', 'query/asker.c', 'query/bundles.c', 'query/chords.c', 'query/collectives.c', 'query/dataset.c',
  'query/gaps.c', 'query/grid.c', 'query/markers.c', 'query/measure.c', 'query/messages.c', 'query/metric.c',
  'query/plan.c', 'query/query.c', 'query/raster.c', 'query/routes.c', 'query/sample.c', 'query/sieve.c',
  'query/sifting.c', 'query/source.c', 'query/spans.c', 'query/step_book.c', 'query/step_file.c', 'query/steps.c',
  'query/strays.c',
  'query/tables.c',
  'replay/agenda.c', 'replay/balance.c', 'replay/deadlock.c', 'replay/engine.c', 'replay/faults.c', 'replay/held.c',
  'replay/loan.c', 'replay/meetings.c', 'replay/messages.c', 'replay/operations.c', 'replay/patterns.c', 'replay/performance.c', 'replay/rank_grid.c',
  'replay/replay.c', 'replay/requests.c', 'replay/scribe.c', 'replay/script.c', 'replay/series.c',
  'replay/stalls.c', 'replay/synth.c',
  'sweep/charges.c', 'sweep/lateness.c', 'sweep/path.c', 'sweep/reader.c', 'sweep/siblings.c', 'sweep/steps.c', 'sweep/sweep.c',
  'sweep/tally.c',
  'topology/embedding.c', 'topology/floor_plan.c', 'topology/inference.c', 'topology/links.c',
  'topology/process_grid.c', 'topology/unshuffle.c')
reduce_library = static_library('reduce', reduce_sources, finding_sources, flow_sources, machine_sources,
  module_sources, pattern_sources, remote_sources, search_sources,
  c_args: strict + quick + [version_argument], dependencies: trace_dep)
reduce_dep = declare_dependency(link_with: reduce_library, dependencies: trace_dep)
