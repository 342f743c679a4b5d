suites += {'reduce': [files('asker.c', 'queries.c', 'ring.c'), [support_dep]]}
