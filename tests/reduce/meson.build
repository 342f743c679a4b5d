suites += {'reduce': [
  files('asker.c', 'bundles.c', 'calltrees.c', 'causes.c', 'collectives.c', 'filters.c', 'patterns.c', 'profiles.c',
    'queries.c', 'ring.c', 'rounding.c', 'search.c', 'sifting.c', 'snippets.c', 'tiles.c'),
  [support_dep]]}
