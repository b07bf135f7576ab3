"""Reading what a stat block says in words, whichever file holds them."""
