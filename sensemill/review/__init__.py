"""People's verdicts, and the new senses that come of them."""
