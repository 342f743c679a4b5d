suites += {'flow': [files('formulas.c', 'largest.c', 'queries.c', 'settings.c'), [support_dep]]}
