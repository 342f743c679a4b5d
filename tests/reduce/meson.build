suites += {'reduce': [files('asker.c', 'queries.c', 'ring.c', 'tiles.c'), [support_dep]]}
