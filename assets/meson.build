assets = []
subdir('lessons')
subdir('machines')
subdir('pipelines')
subdir('recordings')
subdir('report')
subdir('shaders')
subdir('site')
subdir('sounds')

embed = executable('embed', 'embed.c', c_args: strict, native: true)
embedded_assets = custom_target('assets', input: assets, output: 'embedded.c', command: [embed, '@OUTPUT@', assets])
