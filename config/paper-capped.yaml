# The `paper` preset as far as a CPU can run it: one seed, and at most 1,200 steps.
#
#   snakemake --cores all --configfile config/paper-capped.yaml --config datasets=tweet methods=hapl

preset: paper
seeds: 1
method_settings:
  sccl: {max_steps: 1200}
  rstc: {max_steps: 1200}
  hapl: {max_steps: 1200}
