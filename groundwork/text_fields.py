from django import forms


class TextField(forms.CharField):
    """Browsers send line ends as CRLF, which must not count as a change."""

    def to_python(self, value: object) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class LinesField(TextField):
    """One value a line. A stored value or a document may give them as a list."""

    widget = forms.Textarea({"rows": 3})

    def prepare_value(self, value: object) -> object:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: object) -> str:
        return super().to_python(self.prepare_value(value))

    def has_changed(self, initial: object, data: object) -> bool:
        return super().has_changed(self.prepare_value(initial), data)
