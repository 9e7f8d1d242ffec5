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
          - guides/findings.ipynb
          - guides/correcting.ipynb
          - guides/feedback.ipynb
          - guides/choosing_k.ipynb
          - guides/steering.ipynb
          - guides/large_corpora.ipynb
          - guides/from_bertopic.ipynb
          - guides/from_opticskxi.ipynb
      - text: The course
        href: course.ipynb
      - section: Teaching
        contents:
          - guides/method.ipynb
          - guides/tutorial.ipynb
          - guides/glossary.ipynb
          - guides/project.ipynb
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
          - model/321_keywords.ipynb
          - model/322_opinions.ipynb
          - model/323_candidates.ipynb
          - model/324_examples.ipynb
          - model/325_names.ipynb
          - model/326_theme_names.ipynb
          - model/327_summary.ipynb
      - section: "4 · The product: using a model"
        contents:
          - steering/401_edits.ipynb
          - steering/402_recut.ipynb
          - steering/403_hierarchy.ipynb
          - steering/404_corrections.ipynb
          - steering/405_edit_files.ipynb
          - steering/406_recoding.ipynb
          - steering/407_novelty.ipynb
          - steering/408_seeded.ipynb
          - steering/409_warm_start.ipynb
          - steering/410_explain.ipynb
          - text/411_masking.ipynb
          - steering/412_chat.ipynb
          - steering/413_language_model.ipynb
          - steering/414_trends.ipynb
          - findings/415_significance.ipynb
          - findings/416_compare.ipynb
          - findings/417_tags.ipynb
          - findings/418_sides.ipynb
          - findings/419_discover.ipynb
          - findings/420_gather.ipynb
          - findings/421_overview.ipynb
          - views/422_maps.ipynb
          - views/423_plots.ipynb
          - views/424_report_data.ipynb
          - views/425_report.ipynb
          - views/426_handover.ipynb
          - 427_explorer.ipynb
          - 428_results.ipynb
          - 429_commands.ipynb
          - 430_editing.ipynb
          - 431_cli.ipynb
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
          - io/607_lists.ipynb
          - io/608_staging.ipynb
          - io/609_sheets.ipynb
          - model/610_storage.ipynb
          - text/611_streaming.ipynb
          - model/612_large.ipynb
          - core/613_checkpoints.ipynb
          - neural/614_distributed.ipynb
          - neural/615_runs.ipynb
          - io/616_resuming.ipynb
          - core/617_devices.ipynb
          - core/618_kernels.ipynb
          - core/619_arrays.ipynb
          - core/620_style.ipynb
          - core/621_extras.ipynb
          - compat/622_moved.ipynb
          - compat/623_retired.ipynb
          - model/624_embedding_cache.ipynb
          - model/625_hub.ipynb
          - model/626_quantised.ipynb
          - model/627_pins.ipynb
          - model/628_imitation.ipynb
          - io/629_extra_rows.ipynb
          - steering/630_dates.ipynb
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
