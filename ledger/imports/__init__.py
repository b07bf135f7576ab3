"""Other tools' files: one package for each source. `readers` lists them."""
