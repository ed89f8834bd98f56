from pathlib import Path

from playwright.sync_api import expect

from benchmarks.driving import settle

SAMPLES = Path(__file__).parent.parent / "data" / "samples"
expect.set_options(timeout=30_000)


def test_an_upload_survives_a_bad_one_a_refresh_and_a_restart(serve, visit):
    server = serve()
    page = visit(f"{server.url}/data")
    page.set_input_files("input[type=file]", SAMPLES / "same/older_repeat_comes_last.csv")
    expect(page.get_by_text("12 reviews of 3 items by 9 users")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the rows left out").click()
    assert "14,superseded by a later review,007" in Path(download.value.path()).read_text()
    page.get_by_role("button", name="Explore these reviews").click()
    page.wait_for_url(lambda url: "data=" in url)
    settle(page)
    query = page.url.partition("?")[2]

    page.get_by_role("link", name="Data").click()
    page.set_input_files("input[type=file]", SAMPLES / "trouble/unclosed_quote.csv")
    expect(page.get_by_text("opened on line 5")).to_be_visible()
    page.get_by_text("How this set was read").click()
    expect(page.get_by_text("older_repeat_comes_last.csv: 12 reviews")).to_be_visible()
    page.reload()
    expect(page.get_by_text("older_repeat_comes_last.csv: 12 reviews")).to_be_visible()

    server.process.kill()
    page = visit(f"{serve().url}/data?{query}&view=saved")
    page.get_by_role("button", name="Rename").click()
    page.get_by_role("textbox", name="Name").fill("![x](spring) **2024**")
    page.get_by_role("button", name="Save the name").click()
    expect(page.locator("p.literal", has_text="![x](spring) **2024**")).to_be_visible()
