from html.parser import HTMLParser


class FormValues(HTMLParser):
    """What a browser would send for the form on a page."""

    def __init__(self, html):
        super().__init__()
        self.values, self.select = {}, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name = given.get("name")
        unticked = given.get("type") == "checkbox" and "checked" not in given
        self.textarea = name if tag == "textarea" else None
        if tag == "select":
            self.select = name
        elif tag == "option" and "selected" in given:
            self.values.setdefault(self.select, []).append(given["value"])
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
