assets += files('anaglyph.frag', 'anaglyph.vert', 'ball.frag', 'ball.vert', 'field.frag', 'field.vert', 'flat.frag',
  'flat.vert', 'skin.frag', 'skin.vert', 'solid.frag', 'solid.vert')
