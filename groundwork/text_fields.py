from django import forms


class TextField(forms.CharField):
    """Browsers send line ends as CRLF, which must not count as a change."""

    def to_python(self, value: object) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")
