# snakemake --profile profiles/slurm --config preset=paper
# Needs `pip install '.[slurm]'`. Downloads run on the submitting machine, so the nodes need no network.
executor: slurm
jobs: 50
latency-wait: 60
retries: 2  # each with twice the memory, and from the job's checkpoint
set-resource-scopes:
  gpu: local  # or `--resources gpu=1` would hold the whole cluster to one job at a time
default-resources:
  mem_mb: 4000 * 2 ** (attempt - 1)
  runtime: 30
  # slurm_account: my_account
  # slurm_partition: my_partition
