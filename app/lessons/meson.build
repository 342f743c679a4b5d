app_sources += files('answers.c', 'handout.c', 'judgement.c', 'lesson.c', 'panel.c', 'proof.c', 'quiz.c', 'site.c',
  'sitting.c')
subdir('site')
