assets += files('site.css', 'site.js')
