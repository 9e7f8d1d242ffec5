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
      - text: The course
        href: course.ipynb
      - section: "1 · The spine"
        contents:
          - neural/101_pairs.ipynb
          - neural/102_siamese.ipynb
          - neural/103_training.ipynb
          - core/104_evaluation.ipynb
          - density/105_optics.ipynb
          - density/106_kxi.ipynb
          - density/107_metrics.ipynb
          - density/108_ensemble.ipynb
          - neural/109_experiments.ipynb
      - section: "2 · Joining the two papers"
        contents:
          - neural/201_bag.ipynb
          - partition/202_neighbours.ipynb
          - partition/203_consensus.ipynb
          - partition/204_head.ipynb
          - partition/205_scores.ipynb
          - partition/206_continuum.ipynb
          - partition/207_select_k.ipynb
          - partition/208_imbalance.ipynb
          - partition/209_grouping.ipynb
          - partition/210_themes.ipynb
          - core/211_tuning.ipynb
      - section: "3 · The product: a fit"
        contents:
          - model/301_fitting.ipynb
          - 302_clusterer.ipynb
          - model/303_settings.ipynb
          - core/304_validation.ipynb
          - text/305_distinct.ipynb
          - text/306_markup.ipynb
          - text/307_boilerplate.ipynb
          - text/308_non_answers.ipynb
          - text/309_cleaning.ipynb
          - text/310_answers.ipynb
          - model/311_pretrained.ipynb
          - model/312_languages.ipynb
          - model/313_select_encoder.ipynb
          - model/314_erasure.ipynb
          - model/315_aspects.ipynb
          - model/316_encoding.ipynb
          - model/317_train_encoder.ipynb
          - model/318_state.ipynb
          - model/319_assignment.ipynb
          - model/320_labelling.ipynb
          - model/321_names.ipynb
          - model/322_summary.ipynb
      - section: "4 · The product: using a model"
        contents:
          - steering/401_edits.ipynb
          - steering/402_recut.ipynb
          - steering/403_hierarchy.ipynb
          - steering/404_novelty.ipynb
          - steering/405_seeded.ipynb
          - steering/406_warm_start.ipynb
          - steering/407_explain.ipynb
          - steering/408_trends.ipynb
          - views/409_maps.ipynb
          - views/410_plots.ipynb
          - views/411_report.ipynb
          - 412_explorer.ipynb
          - 413_commands.ipynb
          - 414_cli.ipynb
      - section: "5 · Behind the two papers"
        contents:
          - text/501_tokens.ipynb
          - text/502_corpus.ipynb
          - neural/503_lsa.ipynb
          - neural/504_encoders.ipynb
          - neural/505_batches.ipynb
          - neural/506_adagrad.ipynb
          - neural/507_word_files.ipynb
          - neural/508_end_to_end.ipynb
          - density/509_distances.ipynb
          - density/510_reductions.ipynb
          - density/511_profiles.ipynb
          - density/512_search.ipynb
          - density/513_kxi_plots.ipynb
          - density/514_contingency.ipynb
          - density/515_kxi_explorer.ipynb
          - density/516_words.ipynb
          - text/517_samples.ipynb
          - text/518_datasets.ipynb
      - section: "6 · Scale and engineering"
        contents:
          - io/601_tables.ipynb
          - io/602_delimited.ipynb
          - io/603_workbooks.ipynb
          - io/604_records.ipynb
          - io/605_plain_text.ipynb
          - io/606_files.ipynb
          - io/607_staging.ipynb
          - model/608_storage.ipynb
          - text/609_streaming.ipynb
          - model/610_large.ipynb
          - core/611_checkpoints.ipynb
          - neural/612_distributed.ipynb
          - neural/613_runs.ipynb
          - io/614_resuming.ipynb
          - core/615_devices.ipynb
          - core/616_kernels.ipynb
          - core/617_arrays.ipynb
          - core/618_style.ipynb
          - core/619_extras.ipynb
          - compat/620_moved.ipynb
          - compat/621_retired.ipynb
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
