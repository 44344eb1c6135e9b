# snakemake --profile profiles/slurm
#
# Your site is described here and nowhere else.
default-resources:
  slurm_partition: cpu
  gpu_partition: gpu # Delete this line on a cluster without GPUs.
  # slurm_account: my_account
  # gpu_type: a100-80gb
  # gpu_option: gres # If your site wants --gres=gpu:1 in place of --gpus=1.

executor: slurm
jobs: 100
local-cores: 2
retries: 2 # Memory and run time double with each.
latency-wait: 60
slurm-requeue: true # A pre-empted job starts again, and goes on from its checkpoint.
slurm-status-command: squeue # With sacct and no accounting database, Snakemake would wait for ever.
slurm-init-seconds-before-status-checks: 30
