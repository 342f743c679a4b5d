suites += {'reduce': [files('asker.c', 'bundles.c', 'causes.c', 'calltrees.c', 'collectives.c', 'filters.c',
  'patterns.c', 'queries.c', 'profiles.c', 'ring.c', 'sifting.c', 'tiles.c'), [support_dep]]}
