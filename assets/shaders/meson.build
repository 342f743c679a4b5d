assets += files('field.frag', 'field.vert', 'flat.frag', 'flat.vert')
