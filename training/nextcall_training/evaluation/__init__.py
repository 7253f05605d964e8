"""How often the name that was written comes first, beside simple baselines. Nothing here needs PyTorch."""

from nextcall_training.evaluation.examination import examine
from nextcall_training.evaluation.results import summarize

__all__ = ["examine", "summarize"]
