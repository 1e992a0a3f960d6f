"""What the Snakefile needs before any job starts. Nothing here imports a heavy library."""
