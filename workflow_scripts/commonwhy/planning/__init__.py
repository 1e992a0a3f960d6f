"""From the settings to the jobs: all that the Snakefile needs before any job starts."""
