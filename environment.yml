# From the checkout: conda env create -f environment.yml
name: snakelearn
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - -r requirements.lock
      - -e .
