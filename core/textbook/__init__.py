"""The course in plain NumPy. Read it in this order: linear, descent, scaling, logistic.

    X        the design matrix: one row for each of the m examples, and a first column of ones
    y        the m targets
    theta    the parameters θ = (b, w₁, …, wₙ)
    penalty  λ for each parameter: (0, λ, …, λ), since b is never penalised

`redundant` goes one step past the course, for columns that follow from others.

This code fits small tables itself, and the exported script is made from it. Large or awkward
tables go to the fast and careful forms in `solving`, which are tested to give the same answers.
"""
