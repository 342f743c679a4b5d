# In the order of the course.
course = [
  'timeline',
  'imbalance',
  'late-sender',
  'shift',
  'small-messages',
  'master',
  'overlap',
  'noise',
  'deadlock',
  'scaling',
]

assets += files('../../examples/course/work.h', '../../capture/include/rankscape.h')
foreach name : course
  assets += files(name + '.ini', '../recordings/' + name + '-before.rks', '../recordings/' + name + '-after.rks',
    '../../examples/course/' + name + '.c', '../../examples/course/' + name + '-fixed.c')
endforeach
