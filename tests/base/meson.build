suites += {'base': [files('primitives.c'), [support_dep]]}
