name: xgbteach
channels:
  - conda-forge
dependencies:
  - python >=3.11
  - xgboost >=3.2 cpu*
  - anywidget
  - ipywidgets
  - jupyterlab
  - matplotlib-base
  - numpy
  - pandas >=2.2.2
  - pyarrow
  - pygraphviz >=2
  - python-graphviz
  - scikit-learn
  - pip
  - pip:
      - .  # xgbteach itself, with its smaller dependencies
