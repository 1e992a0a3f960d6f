"""More training stories from the ones that we have, with labels that stay true."""
