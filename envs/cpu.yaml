# cpu.post-deploy.sh adds textkin and the rest of its dependencies, at the versions in constraints.txt.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pytorch-cpu>=2.13
