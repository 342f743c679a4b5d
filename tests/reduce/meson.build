suites += {'reduce': [files('asker.c', 'bundles.c', 'calltrees.c', 'filters.c',
  'queries.c', 'profiles.c', 'ring.c', 'tiles.c'), [support_dep]]}
