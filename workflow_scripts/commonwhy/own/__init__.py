"""A user's own questions and stories, from tables or JSON Lines."""
