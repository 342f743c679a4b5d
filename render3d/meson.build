render3d_needs = [base_dep]
foreach name : ['cglm', 'epoxy', 'fontconfig', 'freetype2']
  render3d_needs += dependency(name, include_type: 'system')
endforeach
openxr = dependency('openxr', include_type: 'system', required: get_option('xr'))
headset_sources = []
if openxr.found()
  render3d_needs += [openxr, dependency('x11', include_type: 'system')]
  headset_sources = files('headset/controls.c', 'headset/frames.c', 'headset/pictures.c', 'headset/session.c')
endif
render3d_library = static_library('render3d', headset_sources,
  files('backing.c', 'bodies.c', 'corners.c', 'flat.c', 'font.c', 'offscreen.c', 'program.c', 'relief.c', 'renderer.c',
    'sheet.c', 'stereo.c', 'target.c', 'textures.c', 'typeface.c'),
  c_args: strict, dependencies: render3d_needs)
render3d_dep = declare_dependency(link_with: render3d_library, dependencies: render3d_needs)
