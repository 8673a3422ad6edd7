"""A race of each game, hosted from race control with no command typed anywhere."""

import re

from playwright.sync_api import expect

from tests.control.conftest import HALF_A_LAPTOP
from tests.support import HOSTILE, PIT, append, places

FIELD = [f"Racer_{letter}" for letter in "ABCDEFGHIJKLMNOP"]
DRIVERS = "Wren", "Tam"
LONG = "Lady Seraphina Montgomery-Ashby the Elder", "Lady Seraphina Montgomery-Ashby the Younger"


def roll(chat, name, value, sides):
    return chat(f"{name} has rolled {value} out of {sides}")


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def test_snails_roll_to_enter_and_then_only_roll(host, log, chat, run):
    host.open_race(Name="Spring GP", Length="2")
    append(log, chat.rolls(("Passerby", 3)) + chat("<Isolde> my secret"))
    host.sees("Passerby", "#entering")
    host.page.get_by_role("switch").click()
    host.sees("Roll any die to enter", "#paste")
    append(log, chat.rolls(("Wren", 7), ("Marshal", 4), ("Tam", 9), ("Wren", 2)))
    host.sees("2 entered")
    host.click("Enter Isolde")
    host.sees("3 entered")
    host.look("entries")
    host.click("Withdraw Isolde")
    append(log, chat.rolls(("Tam_2", 7)))
    host.click("No, enter them")
    host.click("Withdraw Tam_2")
    host.page.keyboard.press("Alt+S")
    host.sees("Waiting for 2 of 2")

    append(log, chat.rolls(("Wren", PIT), ("Tam", PIT), ("Wren", 12), ("Tam", 1)))
    host.click("More")
    host.look("more")
    host.click("Finish now")
    host.sees("25 pts", "#result")
    host.look("result")
    assert places(run("races", "--json").json)[0][0] == ("Wren", 1)
    assert "secret" not in host.page.content()


def test_rats_with_the_hosts_own_dice_and_a_point_spent_afterwards(host, log, chat, run):
    host.open_race("Rat racing", ["Wren", "Tam"], Cup="beginner")
    host.click("Start the race")
    host.sees("Your roll")
    append(log, roll(chat, "Marshal", 1, 4) + roll(chat, "Marshal", 2, 4))
    host.sees("rolls 2", "#rulings")
    host.click("Enter it")
    host.fill("#sheet", Rolled="3")
    host.click("Enter the roll")
    host.sees("Waiting for")
    host.look("rats")
    append(log, chat.rolls(*[("Wren", 20), ("Tam", 19)] * 40))
    host.sees("25 pts", "#result")

    host.go("player?name=Wren")
    host.unfold("Spend a point")
    host.fill("#career-rat", On="guts")
    host.click("Spend a point")
    host.sees("Guts 2", "#sheets")
    host.look("player")


def test_cars_with_one_driver_approved_and_one_registered(host, log, chat, run):
    append(
        log, chat("<Wren> !driver iq 12 me 10 ma 9 pp 14") + chat.rolls(("Wren", 9), ("Wren", 8))
    )
    host.click("Approve Wren")
    append(log, chat("<Wren> !buy hatch", "<Tam> Good evening"))
    host.open_race("Palladium street racing", ["Wren"], Or="straight, curve +1")
    host.click("Enter Tam")
    host.unfold("Register as a driver")
    host.fill("#sheet", Skill="50")
    host.click("Register as a driver")
    host.unfold("Buy a car")
    host.fill("#sheet", Car="coupe")
    host.look("newcomer")
    host.click("Buy a car")
    host.click("Enter them now")
    host.sees("Tam's coupe", "#entered")
    host.click("Start the race")
    host.sees("Waiting for")
    host.look("cars")
    host.choose("Wren")
    host.click("Slow")
    append(log, "".join(roll(chat, it, n - len(it), n) for n in (20, 10, 6) for it in DRIVERS))
    host.sees("25 pts", "#result")


def test_a_hosts_own_game_is_made_tried_and_raced(host, log, chat):
    host.go("games")
    host.fill("main", Start="sprint", Name="dash")
    host.click("Make it")
    text = host.page.get_by_label("dash.toml")
    text.fill(good := re.sub(r"(?m)^title = .*", 'title = "Dash"', text.input_value()))
    text.fill(f"colour = 3\n{good}")
    host.click("Check and save")
    host.sees("colour", "details output")
    expect(text).to_have_value(f"colour = 3\n{good}")
    text.fill(good)
    host.click("Check and save")
    host.fill("#trial", Game="dash")
    host.click("Simulate")
    host.sees("1000 races of 6 racers")
    host.look("games")
    host.go()
    host.open_race("Dash", ["Wren", "Tam"], Length="1")
    host.click("Start the race")
    append(log, "".join(roll(chat, racer, 3, 6) for racer in DRIVERS * 2))
    host.sees("25 pts", "#result")


def test_twenty_racers_fit_half_a_laptop_with_a_question_open(host, log, chat):
    racers = [*FIELD, *LONG, "שבלול זריז", "Wren"]
    append(log, chat('<Marshal> !race snail "Grand Prix of Karosgrad" shortcut 1-4 in 1'))
    append(log, chat(*(f'<Marshal> !enter "{it}"' for it in racers), "<Marshal> !start"))
    append(log, chat.rolls(*((it, 3 + 2 * n) for n, it in enumerate(FIELD[:9]))))
    append(log, chat.rolls(("Wren Ashby", 15)))
    host.sees("Is that Wren?", "#alerts")
    host.look("twenty")
    for part in ("#field > li", ".question button", "#copy", "#undo"):
        for each in host.page.locator(part).all():
            expect(each).to_be_in_viewport(ratio=0.99)
    assert host.page.evaluate("document.documentElement.scrollHeight") <= HALF_A_LAPTOP["height"]
    assert len(set(host.page.locator(".racer .name").all_inner_texts())) == 20

    host.page.keyboard.press("Alt+Y")
    host.sees("Waiting for 10 of 20")
    host.choose("Racer_P")
    host.look("sheet")


def test_all_that_can_be_done_for_a_racer_can_be_undone(host, log, chat):
    append(log, chat.opening(racers=("Wren", "Tam", "Bo")))
    row = host.page.locator('[id="racer-Wren"]')
    host.sees("Waiting for 3 of 3")
    before = row.inner_text()
    for form, values, button, words in (
        (None, {}, "Skip this turn", "skips Wren"),
        (None, {}, "Is away", "away"),
        (None, {}, "Pit", "pit"),
        (None, {"Rolled": "20"}, "Enter the roll", "20"),
        ("Move", {"To": "4", "Reason": "a gust of wind"}, "Move", "a gust of wind"),
        (None, {}, "Retire", "retire"),
        ("Disqualify", {"Reason": "salt"}, "Disqualify", "salt"),
    ):
        host.choose("Wren")
        if form:
            host.unfold(form, "#sheet")
        host.fill("#sheet details[open]" if form else "#sheet", **values)
        host.click(button, "#sheet")
        host.sees(words, "#toast")
        expect(row).not_to_have_text(before, use_inner_text=True)
        host.page.keyboard.press("Control+Z")
        expect(row).to_have_text(before, use_inner_text=True)


def test_undo_never_strikes_a_roll_that_landed_meanwhile(host, log, chat):
    append(log, chat.opening(racers=("Wren", "Tam", "Bo")))
    host.click("Skip Wren")
    append(log, chat.rolls(("Tam", 20)))
    host.sees("Tam's 20", "#undo")
    host.click("Undo", "#toast")
    host.sees("no longer the latest act", "#toast")
    host.sees("Waiting for 1 of 3")


def test_a_roll_disturbs_no_click_focus_or_typing(host, log, chat):
    page = host.page
    append(log, chat.opening(racers=("Wren", "Tam", "Bo")))
    host.sees("Waiting for 3 of 3")
    page.locator("#copy").hover()
    page.mouse.down()
    append(log, chat.rolls(("Bo", 20)))
    host.sees("Waiting for 2 of 3")
    page.mouse.up()
    expect(page.locator("#copy")).to_have_attribute("data-said", "Copied")
    assert clipboard(page).startswith("[Race]") and "Bo 2" in clipboard(page)

    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    append(log, chat.rolls(("Wren", 20)))
    host.sees("Waiting for 1 of 3")
    expect(page.locator('[id="racer-Tam"] .racer')).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_label("Rolled")).to_be_focused()
    page.keyboard.type("1")
    append(log, chat.rolls(("Bo", 5)))
    host.sees("Refused", "#rulings")
    page.keyboard.type("9\n")
    host.sees("19", "#toast")


def test_a_roll_does_not_move_a_button_that_is_being_clicked(host, log, chat):
    append(log, chat.opening(racers=("Wren", "Tam", "Bo")) + chat.rolls(("Wren", 20)))
    host.page.get_by_role("button", name="Strike Wren rolls 20").hover()
    host.page.mouse.down()
    with host.page.expect_response(lambda it: "now?" in it.url and it.status == 200):
        append(log, chat.rolls(("Tam", 12)))
    host.page.mouse.up()
    host.sees("strikes Wren's 20", "#toast")


def test_a_failure_to_copy_is_shown_and_the_line_is_selected(host, log, chat):
    append(log, chat.opening())
    host.sees("Waiting for")
    host.page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject(); }")
    host.page.keyboard.press("c")
    expect(host.page.locator("#copy")).to_have_attribute("data-said", re.compile("Not copied"))
    assert host.page.evaluate("String(getSelection())").startswith("[Race]")


def test_a_bad_form_keeps_what_was_typed_and_names_the_field(host):
    host.open_race(Name="Cup", Length="12", Shortcut="3-70 in 2")
    host.sees("Shortcut:", "#open-snail output")
    form = host.page.locator("#open-snail")
    expect(form.get_by_label("Shortcut", exact=True)).to_be_focused()
    expect(form.get_by_label("Name")).to_have_value("Cup")
    host.look("bad-form")
    host.open_race(Length="twelve", Shortcut="")
    host.sees("Length: it must be a whole number", "#open-snail output")


def test_names_stay_text_on_the_page_and_in_commands(host, run):
    names = [*HOSTILE, "Bo team Red", "Kit in race 9", "«Pip»", "{} & ?#"]
    host.open_race(racers=names, Name=HOSTILE[1])
    host.click("Start the race")
    for name in names[1:]:
        host.choose(name)
        host.click("Retire")
        host.sees(name, "#toast")
    assert set(run("races", "--json").json["races"][0]["entrants"]) == set(names)


def test_a_click_is_not_for_the_next_turn_if_the_racer_has_rolled_first(host, log, chat):
    append(log, chat.opening() + chat.rolls(("Tam", 12)))
    host.sees("Waiting for 1 of 2")
    host.choose("Wren")
    host.fill("#sheet", Rolled="17")
    append(log, chat.rolls(("Wren", 17)))
    host.sees("round 2")
    host.click("Enter the roll")
    host.sees("Not done, since this has just come in: Wren rolls 17", "#sheet")
    host.sees("Waiting for 2 of 2")
    host.click("Skip this turn")
    host.sees("Waiting for 1 of 2")


def test_a_double_click_undoes_one_roll(host, log, chat):
    append(log, chat.opening(racers=("Wren", "Tam", "Bo")) + chat.rolls(("Wren", 20), ("Tam", 15)))
    host.sees("Waiting for 1 of 3")
    host.page.locator("#undo").click()
    host.sees("Wren's 20", "#undo")
    host.page.mouse.down(click_count=2)
    host.page.mouse.up(click_count=2)
    host.click("More")
    host.sees("Waiting for 2 of 3")


def test_a_race_opens_in_the_source_whose_tab_is_shown(start, log, chat, tmp_path):
    irc = append(tmp_path / "irc.weechatlog", "2026-03-07 20:00:00\tMarshal\t!status\n")
    host = start(append(log, chat("<Marshal> !status")), irc, "--host", "Marshal")
    for source, name in (("latest.log", "Game Cup"), ("irc.weechatlog", "IRC Cup")):
        host.page.get_by_role("link", name=source).click()
        host.open_race(Name=name)
        host.sees(f"{source}: {name}", "#sources")
    append(log, chat("<Wren> !join"))
    host.page.get_by_role("link", name="Game Cup").click()
    host.sees("Wren", "#entered")


def test_the_hosts_own_draw_can_be_entered(start, run, log, chat):
    run("games", "copy", "draw", "draw")
    host = start(append(log, chat.opening("draw", ("Wren", "Tam", "Bo"))), "--host", "Marshal")
    host.sees("No. 2", '[id="racer-Tam"]')
    host.click("Enter it")
    host.fill("#sheet", Rolled="2")
    host.click("Enter the roll")
    host.sees("Tam", "#toast")
