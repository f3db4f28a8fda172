"""What speaks for a sense before any tags are counted. Needed only while a lexicon's tables are prepared."""
