"""Links a model's prototypes to a lexicon's senses."""
