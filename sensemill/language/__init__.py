"""What is known of a language without a lexicon: its tags, spellings and lemmas."""
