render3d_needs = [base_dep]
foreach name : ['cglm', 'epoxy', 'fontconfig', 'freetype2']
  render3d_needs += dependency(name, include_type: 'system')
endforeach
render3d_library = static_library('render3d',
  files('font.c'),
  c_args: strict, dependencies: render3d_needs)
render3d_dep = declare_dependency(link_with: render3d_library, dependencies: render3d_needs)
