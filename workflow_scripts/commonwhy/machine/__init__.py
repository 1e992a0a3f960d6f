"""What the processes on a machine settle among themselves: which runs are alive, and who has which GPU."""
