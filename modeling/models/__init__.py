from groundwork.jobs.models import Chunk, Job
from modeling.models.predictions import Batch, Distribution, Fit, MoveProof, Pool, Proof
from modeling.models.runs import Run

__all__ = ["Batch", "Chunk", "Distribution", "Fit", "Job", "MoveProof", "Pool", "Proof", "Run"]
