"""Claims of Chen, Feng and Zhang."""
