suites += {'reduce': [files('asker.c', 'bundles.c', 'queries.c', 'ring.c', 'tiles.c'), [support_dep]]}
