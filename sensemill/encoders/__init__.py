"""The contextual encoder: a vector for a word in its sentence, and one for a sense."""
