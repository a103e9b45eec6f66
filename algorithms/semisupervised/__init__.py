"""Learning from few labels."""

from algorithms.core.contract.method import Method
from algorithms.semisupervised.active_learning import ACTIVE_LEARNING
from algorithms.semisupervised.co_training import CO_TRAINING
from algorithms.semisupervised.self_training import SELF_TRAINING
from algorithms.semisupervised.tradaboost import TRADABOOST

METHODS: tuple[Method, ...] = (SELF_TRAINING, CO_TRAINING, ACTIVE_LEARNING, TRADABOOST)
