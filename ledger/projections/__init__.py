"""Pure folds from entries to state. They never refuse and never judge."""
