suites += {'replay': [files('play.c', 'test_engine.c', 'test_order.c'), reduce_dep]}
