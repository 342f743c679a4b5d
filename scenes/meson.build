scenes_needs = [reduce_dep, dependency('cglm', include_type: 'system')]
scenes_library = static_library('scenes',
  files('binding.c', 'blame.c', 'canvas.c', 'caption.c', 'describe.c', 'mosaic.c', 'palette.c', 'pins.c', 'scene.c',
    'hangs.c', 'stage.c', 'ticks.c', 'view.c'),
  files('governor.c'),
  files('scatter/clusters.c', 'scatter/courses.c', 'scatter/links.c', 'scatter/places.c', 'scatter/room.c',
    'scatter/scatter.c', 'scatter/swarm.c', 'scatter/trails.c'),
  files('space/axes.c', 'space/labels.c', 'space/locator.c', 'space/marks.c', 'space/orbit.c', 'space/routes.c',
    'space/space.c'),
  files('terrain/axes.c', 'terrain/land.c', 'terrain/marks.c', 'terrain/places.c', 'terrain/terrain.c'),
  files('topology/arrangement.c'),
  files('tunnel/chords.c', 'tunnel/coats.c', 'tunnel/labels.c', 'tunnel/marks.c', 'tunnel/places.c', 'tunnel/rings.c',
    'tunnel/sight.c', 'tunnel/threads.c', 'tunnel/tunnel.c', 'tunnel/wall.c'),
  files('timeline/abnormal.c', 'timeline/arrows.c', 'timeline/axes.c', 'timeline/bundles.c', 'timeline/grids.c',
    'timeline/hangs.c', 'timeline/layout.c', 'timeline/margin.c', 'timeline/mouse.c', 'timeline/states.c', 'timeline/timeline.c'),
  files('narration.c'),
  files('tour/notation.c', 'tour/reader.c', 'tour/selection.c', 'tour/tour.c', 'tour/travel.c', 'tour/writer.c'),
  c_args: strict, dependencies: scenes_needs)
scenes_dep = declare_dependency(link_with: scenes_library, dependencies: scenes_needs)
