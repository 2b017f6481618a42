"""The two exams, each a list of topics in the order of its notes."""

from tfml.exercises.exams import (
    beliefs,
    mining,
    predictions,
    recommenders,
    reinforcement,
    unsupervised,
)
from tfml.exercises.exams.paper import Paper


class FirstCourseExam(Paper):
    """Ten questions on unsupervised learning, recommenders and reinforcement learning.

    Parameters
    ----------
    seed : int
        The same seed gives the same numbers, and takes up the same record of your answers.

    Examples
    --------
    >>> exam = FirstCourseExam(seed=0)
    >>> exam.ask(7)
    7. Returns
    ...
    """

    name = "first-course-exam"
    topics = (
        unsupervised.kmeans_step,
        unsupervised.gaussian_density,
        unsupervised.thresholds,
        recommenders.mean_normalisation,
        recommenders.collaborative_cost,
        unsupervised.projection,
        reinforcement.returns,
        reinforcement.q_values,
        reinforcement.exploration,
        reinforcement.soft_updates,
    )


class Midterm(Paper):
    """Twelve questions in the review's order, to work by hand.

    Parameters
    ----------
    seed : int
        The same seed gives the same numbers, and takes up the same record of your answers.

    Examples
    --------
    >>> exam = Midterm(seed=0)
    >>> exam.ask(3)
    3. Bayes' rule
    ...
    >>> exam.answer(3, a=100)
    (a) Not right, and it matches no listed mistake.
    """

    name = "midterm"
    topics = (
        mining.rules,
        mining.distances,
        beliefs.bayes_rule,
        beliefs.coin,
        beliefs.poisson,
        beliefs.information,
        beliefs.spam,
        predictions.conditioning,
        mining.components,
        predictions.penalties,
        predictions.gaussian_process,
        mining.linkages,
    )
