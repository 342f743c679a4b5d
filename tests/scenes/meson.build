suites += {'scenes': [
  files('fixture.c', 'test_board.c', 'test_dyes.c', 'test_flight.c', 'test_flow_graph.c', 'test_glows.c',
    'test_governor.c', 'test_grids.c', 'test_hangs.c', 'test_lineup.c', 'test_logical.c', 'test_marks.c',
    'test_overlays.c', 'test_plots.c', 'test_reading.c', 'test_room.c', 'test_routes.c', 'test_scatter.c',
    'test_scope.c', 'test_sifting.c', 'test_summaries.c', 'test_terrain.c', 'test_text.c', 'test_timeline.c',
    'test_tools.c', 'test_topology.c', 'test_tour.c', 'test_tunnel.c', 'test_view.c'),
  [scenes_dep, support_dep]]}
