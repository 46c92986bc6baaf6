from groundwork.jobs.models import Chunk, Job
from modeling.models.predictions import Batch, Distribution, Fit, Pool, Proof
from modeling.models.runs import Run

__all__ = ["Batch", "Chunk", "Distribution", "Fit", "Job", "Pool", "Proof", "Run"]
