"""Links a model's prototypes to a lexicon's senses, and scores uses for being unlisted."""
