from typing import Any

from drf_spectacular.openapi import AutoSchema


class Schema(AutoSchema):
    """Every operation also describes its refusals."""

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            operation["responses"]["4XX"] = {
                "description": "A refusal, with its cause under `detail` or a field's name.",
                "content": {"application/json": {"schema": {"type": "object"}}},
            }
        return operation
