from analysis.report.rendering import render


def draw_only(monkeypatch, *modules):
    """Leave blank a report's figures but those that these modules draw. test_reports has all."""
    names = {module.__name__ for module in modules}

    def render_some(sketch):
        draw = sketch.draw.func
        is_wanted = getattr(draw, "__module__", None) in names
        return render(sketch) if is_wanted else {".svg": b""}

    monkeypatch.setattr("analysis.report.writing.render", render_some)
