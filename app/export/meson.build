app_sources += files('benchmark.c', 'course.c', 'easel.c', 'picture.c', 'png_file.c', 'png_stream.c', 'tableau.c')
app_sources += files('ffmpeg.c', 'film.c', 'mp4_file.c')
app_needs += [scenes_dep, render3d_dep, dependency('libpng', include_type: 'system')]
