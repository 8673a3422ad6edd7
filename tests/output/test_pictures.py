import pytest

from adjudicator.output.pictures import Canvas, initial, legible
from tests.support import append


@pytest.mark.parametrize(
    ("name", "label", "letter"),
    [
        ("🐌🐌🐌", "[snail ×3]", "S"),
        ("🧙🏽!", "[mage]!", "M"),
        ("🇳🇿", "[n][z]", "N"),
        ("🐌 ann", "🐌 ann", "A"),
        ("田中", "田中", "田"),
        ("???", "???", ""),
    ],
)
def test_a_name_that_no_font_can_draw_is_put_in_words(name, label, letter):
    assert (legible(name), initial(name)) == (label, letter)


@pytest.mark.parametrize("command", [("races", "1"), ("standings",)])
def test_every_kind_of_name_in_a_picture_is_legible(command, run, chat, log, tmp_path, monkeypatch):
    commands = ('season "🌞"', 'race snail "🏁"', 'enter "🐌" team "🦊"', "enter Tam", "start")
    append(log, chat(*(f"<Marshal> !{words}" for words in (*commands, "finish"))))
    run("import", log, "--host", "Marshal")
    drawn = []
    monkeypatch.setattr(Canvas, "text", lambda _, x, y, text, *a, **k: drawn.append(text) or 0)
    run(*command, "--picture", tmp_path / "out.png")
    for label in ("[sun with face]", "[chequered flag]", "[snail]", "[fox face]"):
        assert label in " ".join(drawn)


@pytest.mark.parametrize("name", ["Ser Aldric Vane of the Northern Marches II", "W" * 99 + "2"])
def test_a_long_name_is_drawn_whole_within_its_room(name, monkeypatch):
    canvas, drawn, text = Canvas(200, "", ""), [], Canvas.text
    monkeypatch.setattr(Canvas, "text", lambda *a, **k: drawn.append(a[3]) or text(*a, **k))
    assert canvas.name(0, 100, name, "#fff", 284) <= 284
    assert "".join(drawn).replace(" ", "") == name.replace(" ", "")
