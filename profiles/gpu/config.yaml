# snakemake --profile profiles/gpu --config preset=paper
# One machine. With several GPUs add --resources gpu=N, and each job gets a card of its own.
cores: all
resources:
  gpu: 1
retries: 1
keep-going: true
