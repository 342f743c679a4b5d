assets += files('page.css')
