"""Tables and figures, computed from saved predictions."""
