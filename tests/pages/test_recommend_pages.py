import pytest


@pytest.fixture
def tiny(tmp_path):
    file = tmp_path / "one.csv"
    file.write_text("user,item,Food,Service\nann,**inn**,5,2\n")
    return file


def pick(app, label):
    return next(box for box in app.selectbox if box.label == label)


def test_a_user_gets_items_with_reasons_and_evidence_kept_apart(open_page, said):
    app = open_page("recommend")
    for words in ("the best pick for", "You stress", "Why the model predicts", "ranks it here"):
        assert words in said(app)
    for model in ("neighbors", "classifier", "popular"):
        pick(app, "Model").select(model).run()
        assert not app.exception
        assert "Why the model predicts" in said(app)


def test_a_new_user_is_served_from_sliders_and_ratings(open_page, said, demo):
    app = open_page("recommend", view="new")
    assert "fallback" in said(app)
    app.slider(key="stress_Value").set_value(100).run()
    assert "You care about Value" in said(app)
    app.multiselect[-1].select(demo.items[int(demo.reviews_per_item.argmax())]).run()
    assert "From 1 rating and 1 aspect" in said(app)
    assert "fallback" not in said(app)


@pytest.mark.parametrize(("view", "words"), [("groups", "most fans"), ("stress", "most surely")])
def test_groups(open_page, said, view, words):
    assert words in said(open_page("recommend", view=view))


@pytest.mark.parametrize("view", ["user", "new", "groups", "stress"])
def test_one_review_without_an_overall_rating(open_page, said, tiny, view):
    assert "stands in" in said(open_page("recommend", tiny, view=view))


def test_models_are_compared_on_request_beside_the_baselines(open_page, said):
    app = open_page("compare_models")
    assert not app.main.dataframe
    app.main.multiselect[0].set_value(["svd"]).run()
    app.main.button[0].click().run()
    assert set(app.main.dataframe[0].value["model"]) == {"svd", "baseline", "popular"}
    assert "ranks best" in said(app)


def test_too_few_reviews_to_compare(open_page, said, tiny):
    app = open_page("compare_models", tiny)
    app.main.button[0].click().run()
    assert "at least 5 rated reviews" in said(app)
