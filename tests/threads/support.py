def rolls(report):
    """The accepted rolls of the last race, as in "Wren 14"."""
    words = (
        ruling["message"].split() for ruling in report["races"][-1]["rulings"] if ruling["accepted"]
    )
    return [
        " ".join([*w[:at], w[at + 1].strip(".,:")])
        for w in words
        if (at := w.index("rolls") if "rolls" in w else 0)
    ]


def refusals(report):
    return [(ruling["who"], ruling["reason"]) for ruling in report["refused"]]


def findings(report):
    return [(each["kind"], each["line"]) for each in report["findings"] if each["rule"] == "G15"]
