# From this folder: micromamba create -f environment.yml (or conda env create), activate it, and run tf-explorer.
name: tf-explorer
channels:
  - conda-forge
dependencies:
  - python=3.15
  - pip
  - pip:
      - -e .
