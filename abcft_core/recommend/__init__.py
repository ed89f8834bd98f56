"""Recommendation models, their explanations and their evaluation."""

from abcft_core.recommend.catalog import MODELS, fit
from abcft_core.recommend.evaluation import evaluate
from abcft_core.recommend.model import Model
from abcft_core.recommend.newcomers import NewUser

__all__ = ["MODELS", "Model", "NewUser", "evaluate", "fit"]
