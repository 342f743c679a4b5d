app_sources += files('benchmark.c', 'course.c', 'easel.c', 'picture.c', 'png_file.c', 'png_stream.c', 'tableau.c')
app_sources += files('ffmpeg.c', 'film.c', 'mp4_file.c')
app_sources += files('inscriptions.c', 'paper.c', 'shapes.c')
app_needs += [scenes_dep, render3d_dep]
foreach name : ['libpng', 'cairo-ft', 'cairo-pdf', 'cairo-svg']
  app_needs += dependency(name, include_type: 'system')
endforeach
