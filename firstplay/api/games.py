from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, permissions, serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from games import format_code, parse_code
from games.codes import MAX_CODE_LENGTH
from games.models import Game


class GameSerializer(serializers.ModelSerializer):
    code = serializers.CharField(max_length=MAX_CODE_LENGTH, help_text="Such as 4x9, 4.")
    text = serializers.CharField(read_only=True, help_text="The rules in words.")

    class Meta:
        model = Game
        fields = ["id", "code", "category", "text"]


class Games(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet):
    """The games, which all researchers share."""

    queryset = Game.objects.all()
    serializer_class = GameSerializer
    permission_classes = [permissions.IsAdminUser, permissions.DjangoModelPermissions]

    @extend_schema(parameters=[OpenApiParameter("code", description="In any spelling.")])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        code = request.query_params.get("code")
        if code:
            self.queryset = Game.objects.filter(code=format_code(parse_code(code)))
        return super().list(request, *args, **kwargs)

    @extend_schema(responses={200: GameSerializer})
    def create(self, request: Request) -> Response:
        """Add a game. One that is already there is returned as it is."""
        given = GameSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        return Response(GameSerializer(Game.of(**given.validated_data)).data)
