"""Each sense's expected share of its word's uses, before any use is seen."""
