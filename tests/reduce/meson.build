suites += {'reduce': [files('asker.c', 'bundles.c', 'causes.c', 'calltrees.c', 'collectives.c', 'filters.c',
  'patterns.c', 'queries.c', 'profiles.c', 'ring.c', 'rounding.c', 'search.c', 'sifting.c', 'snippets.c', 'tiles.c'), [support_dep]]}
