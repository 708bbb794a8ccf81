"""The fast and careful forms of the textbook's solvers, and the models that they give."""
