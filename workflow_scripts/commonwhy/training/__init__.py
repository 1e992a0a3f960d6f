"""The one training loop, and what every model needs from a device, a batch and a disk."""
