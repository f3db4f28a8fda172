"""What speaks for each of a word's senses: the lexicon's prior, static vectors and a model's prototypes."""
