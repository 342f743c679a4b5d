suites += {'render3d': [files('test_renderer.c'), render3d_dep]}
