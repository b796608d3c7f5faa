from playwright.sync_api import expect


def test_a_lecturer_ticks_steps_orders_them_and_a_student_follows_that_order(page):
    page.goto("/teach/steps")
    for name in ("gates.2", "unit.1", "xor.1"):
        page.check(f'input[value="{name}"]')
    page.uncheck('input[value="unit.1"]')
    page.get_by_label("Move it earlier").last.click()
    page.reload()
    expect(page.locator("#selection-link")).to_have_value(page.url.split("/teach")[0] + "/lessons?steps=xor.1,gates.2")
    page.click("#open-selection")
    page.click("#carry-on")
    expect(page.locator(".lesson")).to_have_attribute("data-step", "xor/1")
    page.click("#next")
    expect(page.locator(".lesson")).to_have_attribute("data-step", "gates/2")


def test_a_whole_lesson_is_ticked_at_once_and_a_link_for_this_computer_alone_says_so(page):
    page.goto("/teach/steps?steps=xor.1,gates.2")
    whole, chosen = page.get_by_label("3. Logic gates"), page.locator("#chosen-steps li")
    whole.check()
    expect(chosen).to_have_count(1 + page.locator('input[value^="gates."]').count())
    assert "?steps=xor.1,gates.1,gates.2,gates.3," in page.input_value("#selection-link")
    expect(page.locator("#only-here")).to_be_visible()
    whole.uncheck()
    expect(chosen).to_have_count(1)


def test_teach_leads_to_the_button_that_starts_a_class(page):
    page.goto("/teach")
    page.get_by_role("link", name="Start a class").click()
    expect(page.get_by_role("button", name="Start a class")).to_be_visible()
    expect(page.locator("#share-link")).to_be_visible()
