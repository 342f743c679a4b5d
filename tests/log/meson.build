suites += {'log': [
  files('sample.c', 'test_damage.c', 'test_functions.c', 'test_live.c', 'test_polls.c', 'test_version_1.c',
    'test_writer.c'),
  trace_dep]}
