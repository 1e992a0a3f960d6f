"""One HTML page with a run's tables, curves and every test example."""
