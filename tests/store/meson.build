suites += {'store': [files('sorter.c', 'visits.c', 'waits.c'), [support_dep]]}
