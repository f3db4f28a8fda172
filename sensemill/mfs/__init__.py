"""Which sense of a word is the usual one."""
