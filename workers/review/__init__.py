"""The review desk's work: browsing results, giving verdicts, and what follows from them."""
