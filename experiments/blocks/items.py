"""For the tasks whose blocks are a list of items."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from experiments.blocks.factors import conditions_of
from experiments.blocks.registry import may_precede, tasks_of
from experiments.blocks.task import Json, Task
from groundwork.errors import InputError
from groundwork.uploads.schemas import Names, check_row, list_of

MAX_ITEMS = 200


class ItemsTask(Task):
    is_main = False

    @property
    def items(self) -> QuerySet[Any]:
        items: QuerySet[Any] = self.item_model.objects.filter(block=self.block)
        return items

    def item_schema(self) -> dict[str, serializers.Field]:
        """What a design file may say of an item. Each name is a field of `item_model`."""
        raise NotImplementedError

    def part_fields(self) -> dict[str, serializers.Field]:
        return {"items": list_of(Names(self.item_schema()), most=MAX_ITEMS)}

    def restore_parts(self, parts: Json) -> None:
        items = []
        keys = set()
        for order, values in enumerate(parts.get("items", []), 1):
            where = f"items, item {order}"
            item = self.item_model(block=self.block, order=order, **values)
            check_row(item, where, but=["block"])
            key = values.get("key", order)
            if key in keys:
                raise InputError(f"{where}: An item with this key already exists.")
            keys.add(key)
            items.append(item)
        self.item_model.objects.bulk_create(items)

    def problems(self) -> list[str]:
        if self.items.exclude(condition="").exists() and not self._people_have_a_condition():
            return ["It comes before people have a condition: set every item to Both."]
        return []

    def _people_have_a_condition(self) -> bool:
        if len(conditions_of(self.study)) < 2:
            return bool(conditions_of(self.study))
        for task in tasks_of(self.study):
            is_earlier = not may_precede(self.block, task.block)
            draws_at_consent = not (task.draws_condition_late or task.block.games_from_id)
            if len(task.conditions) > 1 and (is_earlier or draws_at_consent):
                return True
        return False
