scenes_needs = [reduce_dep, dependency('cglm', include_type: 'system')]
subdir('charts')
scene_sources = files('binding.c', 'blame.c', 'board.c', 'canvas.c', 'caption.c', 'chain.c', 'describe.c', 'dyes.c',
  'governor.c', 'halo.c', 'hangs.c', 'leads.c', 'lineup.c', 'loops.c', 'mosaic.c', 'naming.c', 'narration.c', 'order.c',
  'pair.c', 'palette.c', 'pins.c', 'portrait.c', 'reveal.c', 'scales.c', 'scene.c', 'sifting.c', 'stage.c', 'ticks.c',
  'view.c', 'view_camera.c',
  'logical/blocks.c', 'logical/ground.c', 'logical/logical.c', 'logical/marks.c', 'logical/places.c', 'logical/sheet.c',
  'logical/terraces.c',
  'room/furniture.c', 'room/handling.c', 'room/optics.c', 'room/room.c',
  'scatter/clusters.c', 'scatter/courses.c', 'scatter/dials.c', 'scatter/links.c', 'scatter/places.c', 'scatter/room.c',
  'scatter/scatter.c', 'scatter/swarm.c', 'scatter/trails.c',
  'space/axes.c', 'space/blocked.c', 'space/labels.c', 'space/locator.c', 'space/marks.c', 'space/orbit.c',
  'space/routes.c', 'space/space.c',
  'terrain/arcs.c', 'terrain/axes.c', 'terrain/blocks.c', 'terrain/calls.c', 'terrain/land.c', 'terrain/marks.c',
  'terrain/places.c', 'terrain/rhythm.c', 'terrain/surface.c', 'terrain/survey.c', 'terrain/terrain.c',
  'terrain/zoom.c',
  'timeline/abnormal.c', 'timeline/arrows.c', 'timeline/axes.c', 'timeline/bundles.c', 'timeline/collectives.c',
  'timeline/gaps.c', 'timeline/grids.c', 'timeline/groups.c', 'timeline/gutter.c', 'timeline/hangs.c',
  'timeline/layout.c', 'timeline/margin.c', 'timeline/markers.c', 'timeline/mouse.c', 'timeline/routes.c',
  'timeline/states.c', 'timeline/timeline.c', 'timeline/tools.c',
  'topology/arrangement.c', 'topology/axes.c', 'topology/columns.c', 'topology/links.c', 'topology/loads.c',
  'topology/moment.c', 'topology/places.c', 'topology/site.c', 'topology/skins.c', 'topology/topology.c',
  'topology/words.c',
  'tour/analysis.c', 'tour/ground.c', 'tour/notation.c', 'tour/reader.c', 'tour/selection.c', 'tour/spelling.c',
  'tour/tour.c', 'tour/travel.c', 'tour/writer.c',
  'tunnel/chords.c', 'tunnel/coats.c', 'tunnel/labels.c', 'tunnel/marks.c', 'tunnel/places.c', 'tunnel/rings.c',
  'tunnel/sight.c', 'tunnel/threads.c', 'tunnel/tunnel.c', 'tunnel/wall.c')
scenes_library = static_library('scenes', scene_sources, chart_sources, c_args: strict, dependencies: scenes_needs)
scenes_dep = declare_dependency(link_with: scenes_library, dependencies: scenes_needs)
