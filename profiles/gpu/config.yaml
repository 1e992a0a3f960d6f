# snakemake --profile profiles/gpu --config preset=paper
# One machine with one GPU: its jobs take turns on it, and the others run beside them.
cores: all
resources:
  gpu: 1
keep-going: true
