"""What the screens, the tables and the checks all read from a block."""

from experiments.tasks.positions.listed import Listed, read_listed
from experiments.tasks.positions.models import PositionAnswer
from experiments.tasks.positions.scoring import AnswerKey
from experiments.tasks.positions.settings import PositionsSettings
from firstplay.tasks import PositionsTask
from games import Position


class PositionsBlock(PositionsTask):
    settings_class = PositionsSettings
    settings: PositionsSettings

    def listed(self) -> list[Listed]:
        return [read_listed(**row) for row in self.settings.positions]

    def listed_for(self, answer: PositionAnswer) -> Listed:
        return read_listed(**self.settings.positions[answer.position - 1])

    def positions(self) -> list[Position]:
        return [listed.position for listed in self.listed()]

    def proof_seconds(self) -> float:
        return self.settings.proof_seconds

    def needs_proofs(self) -> bool:
        return self.settings.feedback or self.settings.bonus > 0

    def keys(self) -> list[AnswerKey]:
        pairs = zip(self.listed(), self.proofs(self.positions()), strict=True)
        return [AnswerKey(listed, self.settings.response, proof) for listed, proof in pairs]

    def key_for(self, answer: PositionAnswer) -> AnswerKey:
        listed = self.listed_for(answer)
        [proof] = self.proofs([listed.position])
        return AnswerKey(listed, answer.response, proof)
