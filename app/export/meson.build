app_sources += files('benchmark.c', 'course.c', 'easel.c', 'ffmpeg.c', 'film.c', 'inscriptions.c', 'mp4_file.c',
  'paper.c', 'picture.c', 'png_file.c', 'png_stream.c', 'shapes.c', 'tableau.c')
app_needs += [scenes_dep, render3d_dep]
foreach name : ['libpng', 'cairo-ft', 'cairo-pdf', 'cairo-svg']
  app_needs += dependency(name, include_type: 'system')
endforeach
