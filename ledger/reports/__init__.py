"""Answers to questions, built once for every way of showing them."""
