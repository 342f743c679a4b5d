audio_needs = [reduce_dep, dependency('openal')]
audio_dep = declare_dependency(dependencies: audio_needs)
