render3d_needs = [base_dep]
foreach name : ['cglm', 'epoxy', 'fontconfig', 'freetype2']
  render3d_needs += dependency(name, include_type: 'system')
endforeach
render3d_library = static_library('render3d',
  files('backing.c', 'bodies.c', 'corners.c', 'flat.c', 'font.c', 'offscreen.c', 'program.c', 'relief.c', 'renderer.c',
    'sheet.c', 'target.c', 'textures.c', 'typeface.c'),
  c_args: strict, dependencies: render3d_needs)
render3d_dep = declare_dependency(link_with: render3d_library, dependencies: render3d_needs)
