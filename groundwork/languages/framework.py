"""The refusals of REST framework that a participant's request can meet."""

from functools import cache

from django.core.validators import ProhibitNullCharactersValidator
from django.utils import translation
from rest_framework import exceptions, serializers, validators

from groundwork.languages.formats import ENGLISH

_FIELDS = (
    *(serializers.Field, serializers.Serializer, serializers.ListField, serializers.DictField),
    *(serializers.BooleanField, serializers.IntegerField, serializers.FloatField),
    *(serializers.CharField, serializers.RegexField, serializers.SlugField),
    *(serializers.ChoiceField, serializers.MultipleChoiceField),
)
_EXCEPTIONS = (
    exceptions.MethodNotAllowed,
    exceptions.NotAcceptable,
    exceptions.UnsupportedMediaType,
)


@cache
def framework_messages() -> list[str]:
    """They are in our catalogues, since its own lack many languages and many messages."""
    messages = [
        *(message for field in _FIELDS for message in field.default_error_messages.values()),
        *(exception.default_detail for exception in _EXCEPTIONS),
        ProhibitNullCharactersValidator.message,
        validators.ProhibitSurrogateCharactersValidator.message,
    ]
    with translation.override(ENGLISH):
        return list(dict.fromkeys(map(str, messages)))
