# snakemake --profile profiles/slurm --config preset=paper
# Needs `pip install '.[slurm]'`. Downloads run on the submitting machine, so the nodes need no network.
executor: slurm
jobs: 50
latency-wait: 60
retries: 1  # a retried training job resumes from its checkpoint
default-resources:
  mem_mb: 4000
  runtime: 30
  # slurm_account: my_account
  # slurm_partition: my_partition
