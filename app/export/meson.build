app_sources += files('benchmark.c', 'course.c', 'easel.c', 'picture.c', 'png_file.c', 'tableau.c')
app_needs += [scenes_dep, render3d_dep, dependency('libpng', include_type: 'system')]
