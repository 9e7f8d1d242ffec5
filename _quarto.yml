project:
  type: website

format:
  html:
    theme: cosmo
    toc: true
    html-math-method: mathml # needs no network

website:
  sidebar:
    style: floating
    search: true

filters: [readme.lua]

metadata-files: [nbdev.yml, sidebar.yml] # nbdev-docs writes both
