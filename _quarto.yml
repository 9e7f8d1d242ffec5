project:
  type: website

format:
  html:
    theme: cosmo
    css: site.css
    toc: true
    html-math-method: mathml # needs no network
    highlight-style: a11y
    code-overflow: wrap
    tbl-colwidths: false
    grid: { body-width: 900px, sidebar-width: 280px, margin-width: 200px } # for 100 columns of code

filters: [readme.lua]

website:
  page-navigation: true
  sidebar:
    style: floating
    search: true
    collapse-level: 1
    contents:
      - text: Start
        href: index.ipynb
      - section: Guides
        contents:
          - guides/spreadsheet.ipynb
          - guides/feedback.ipynb
          - guides/choosing_k.ipynb
          - guides/steering.ipynb
          - guides/large_corpora.ipynb
          - guides/from_bertopic.ipynb
          - guides/from_opticskxi.ipynb
          - guides/tutorial.ipynb
      - section: "Course 1: learning from pairs"
        contents: "[01][0-9]_*.ipynb"
      - section: "Course 2: finding the groups"
        contents: "[23][0-9]_*.ipynb"
      - section: "Course 3: the product"
        contents: "[4-9][0-9]_*.ipynb"
      - section: Papers
        contents: papers/*.ipynb
      - section: Reference
        contents:
          - reference.ipynb
          - guides/command_line.ipynb
          - guides/compatibility.ipynb
          - guides/benchmarks.ipynb
          - guides/kxi_speed.ipynb
          - guides/contributing.ipynb

metadata-files: [nbdev.yml] # nbdev-docs writes it
