"""Sentence vectors in the warehouse: adding them, and searching them."""
