"""Ashwini and Choi (2014): normalize a post, take the longest matches, and classify each with a linear SVM."""
