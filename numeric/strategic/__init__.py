"""The Bandit distribution, and the strategies and the test of Chen, Feng and Zhang."""
