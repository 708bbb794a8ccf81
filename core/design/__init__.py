"""From examples to the terms that θ multiplies, and one pass over their rows."""
