suites += {'store': [
  files('abnormal.c', 'clocks.c', 'hang.c', 'limits.c', 'markers.c', 'origins.c', 'sorter.c', 'topology.c', 'visits.c',
    'waits.c'),
  [support_dep, dependency('otf2')]]}
