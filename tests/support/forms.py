from html.parser import HTMLParser


class FormValues(HTMLParser):
    """What a browser would send for the form on a page."""

    def __init__(self, html):
        super().__init__()
        self.values, self.select = {}, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if "disabled" in given:
            given.pop("name", None)
        name = given.get("name")
        unticked = given.get("type") in ("checkbox", "radio") and "checked" not in given
        self.textarea = name if tag == "textarea" else None
        if tag == "select":
            self.select = name
        elif tag == "option" and self.select and "selected" in given:
            self.values.setdefault(self.select, []).append(given["value"])
        elif tag == "input" and str(name).endswith(("games", "anchors")) and "size" not in given:
            if not unticked:  # a game picker's ticks and its box share a name
                self.values.setdefault(name, []).append(given.get("value", ""))
        elif tag == "input" and name and given["type"] != "submit" and not unticked:
            self.values[name] = given.get("value", "on" if "checked" in given else "")

    def handle_data(self, data):
        if getattr(self, "textarea", None):
            self.values[self.textarea] = data.removeprefix("\n").replace("\n", "\r\n")
            self.textarea = None


def form_at(client, url):
    return FormValues(client.get(url).text).values


def form_in(response):
    return FormValues(response.text).values


def block_url(study, key=None):
    """Of a block's form. With no key, that of a preset's main block."""
    block = study.blocks.get(key=key or study.kind)
    return f"{study.get_absolute_url()}design/blocks/{block.pk}/"
