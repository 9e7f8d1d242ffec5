project:
  type: website

format:
  html:
    theme: [cosmo, site.scss]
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
          - guides/coding.ipynb
          - guides/findings.ipynb
          - guides/correcting.ipynb
          - guides/feedback.ipynb
          - guides/choosing_k.ipynb
          - guides/steering.ipynb
          - guides/large_corpora.ipynb
          - guides/from_bertopic.ipynb
          - guides/from_opticskxi.ipynb
      - section: The course
        href: course.ipynb
        contents:
          - guides/method.ipynb
          - guides/glossary.ipynb
          - guides/tutorial.ipynb
          - guides/project.ipynb
      - section: "0 · Basics"
        contents: 0_basics/*.ipynb
      - section: "1 · Pairs (course)"
        contents: 1_pairs/*.ipynb
      - section: "2 · Density (course)"
        contents: 2_density/*.ipynb
      - section: "3 · The method (course)"
        contents: 3_method/*.ipynb
      - section: "4 · Text"
        contents: 4_text/*.ipynb
      - section: "5 · Pretrained models"
        contents: 5_embed/*.ipynb
      - section: "6 · The fitted model"
        contents: 6_model/*.ipynb
      - section: "7 · Steering"
        contents: 7_steering/*.ipynb
      - section: "8 · Findings"
        contents: 8_findings/*.ipynb
      - section: "9 · The product"
        contents: 9_product/*.ipynb
      - section: Papers
        contents: papers/*.ipynb
      - section: Reference
        contents:
          - reference.ipynb
          - guides/command_line.ipynb
          - guides/compatibility.ipynb
          - guides/benchmarks.ipynb
          - guides/ablation.ipynb
          - guides/kxi_speed.ipynb
          - guides/contributing.ipynb

metadata-files: [nbdev.yml] # nbdev-docs writes it
