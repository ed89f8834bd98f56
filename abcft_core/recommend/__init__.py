"""Recommendation models, their explanations and their evaluation."""

from abcft_core.recommend.catalog import MODELS, fit
from abcft_core.recommend.evaluation import evaluate
from abcft_core.recommend.evidence import aspect_evidence, recommend_with_evidence
from abcft_core.recommend.groups import group_items, user_groups, users_who_stress
from abcft_core.recommend.model import Model
from abcft_core.recommend.newcomers import NewUser

__all__ = [
    "MODELS",
    "Model",
    "NewUser",
    "aspect_evidence",
    "evaluate",
    "fit",
    "group_items",
    "recommend_with_evidence",
    "user_groups",
    "users_who_stress",
]
