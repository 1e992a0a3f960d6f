# Snakemake reads this profile on every run, beside any that --profile names.
rerun-incomplete: true
# Inputs are compared by content, so that a touch reruns nothing. The default stops at 1 MB.
max-checksum-file-size: 1GB
