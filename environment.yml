# From this folder: micromamba create -f environment.yml (or conda env create), activate it, and run tf-explorer.
name: tf-explorer
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.14
  - biopython
  - holoviews
  - lightgbm
  - linkify-it-py<3
  - matplotlib-base
  - numba
  - openpyxl
  - pandas
  - panel>=1.9
  - pooch
  - psutil
  - scikit-learn
  - scipy
  - typer
  - pip
  - pip:
      - -e .
