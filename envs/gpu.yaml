# gpu.post-deploy.sh adds textkin and the rest of its dependencies, at the versions in constraints.txt.
# Where no driver is installed, solving this needs CONDA_OVERRIDE_CUDA. On Slurm the workflow sets it.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pytorch-gpu>=2.13
