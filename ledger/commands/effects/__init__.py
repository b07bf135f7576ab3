"""What befalls characters for a while: circumstances, conditions and concentration."""
