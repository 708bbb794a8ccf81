"""Every picture, and every view that goes deeper, by the name that a step's file gives it."""

from ...analysis import View
from .. import code, maths
from . import linear, logistic, multivariate, polynomial, staged
from .visit import Picture

PICTURES: dict[str, Picture] = {
    picture.__name__: picture
    for picture in (
        *(linear.own_line, linear.squared_misses, linear.parabola, linear.race, linear.jump),
        *(multivariate.contributions, multivariate.design_matrix, multivariate.valley),
        *(multivariate.scalings, multivariate.new_features, multivariate.solve, multivariate.twins),
        *(polynomial.powers, polynomial.other_terms, polynomial.degrees, polynomial.variance),
        *(polynomial.penalty, polynomial.penalties),
        *(logistic.line_on_classes, logistic.sigmoid, logistic.threshold, logistic.curved_boundary),
        *(logistic.log_loss, logistic.two_costs, logistic.one_against_all, logistic.solvers),
        *(staged.bowl, staged.descent, staged.learning_rate, staged.descent_of_many),
        *(staged.shrinking, staged.descent_on_classes),
    )
}
DEEPER: dict[str, tuple[str, View]] = {
    "worked_step": ("Work through a step", maths.descent_step),
    "worked_solve": ("Work through the solve", maths.exact_step),
    "code": ("Read the code", code.show_code),
}
