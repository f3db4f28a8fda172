"""The lemmas and parts of speech that a form can be, and how often it is each."""
