"""Sources, the readers of their official formats, and the records that they become."""
