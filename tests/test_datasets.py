import re
from importlib.resources import files
from pathlib import Path

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from tfml import datasets
from tfml.probability import NaiveBayes

DATA = Path(str(files("tfml_data")))


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("ratings", (100_004, 4)),
        ("films", (9066, 3)),
        ("bodies", (507, 9)),
        ("hypothyroid", (3163, 7)),
        ("penguins", (344, 8)),
        ("groceries", (147_775, 2)),
        ("purchases", (294_585, 4)),
        ("goods", (2625, 3)),
        ("email", (3921, 20)),
        ("reviews", (2963, 2)),
        ("concrete", (1030, 9)),
        ("co2", (521, 2)),
    ],
)
def test_each_set_loads_from_any_folder(name, shape, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert getattr(datasets, f"load_{name}")().shape == shape


def test_every_rated_film_has_a_title():
    titles = datasets.load_films()["title"]
    assert titles[1] == "Toy Story"
    assert datasets.load_ratings()["item"].map(titles).notna().all()


def test_every_purchase_has_a_day_a_quantity_and_a_name():
    purchases = datasets.load_purchases()
    assert purchases["date"].is_monotonic_increasing
    assert set(purchases["date"].dt.year) == {2017}
    assert purchases["quantity"].min() == 1
    assert not purchases.duplicated(["user", "item", "date"]).any()
    assert purchases["item"].map(datasets.load_goods()["name"]).notna().all()


def test_the_reviews_are_short_plain_and_distinct():
    reviews = datasets.load_reviews()
    assert set(reviews["five_stars"]) == {0, 1}
    assert reviews["text"].str.len().between(1, 400).all()
    assert not reviews["text"].str.contains("<|http|www").any()
    assert reviews["text"].str.lower().is_unique


def test_naive_bayes_on_the_reviews_clearly_beats_guessing_the_commoner_class():
    reviews = datasets.load_reviews()
    model = make_pipeline(CountVectorizer(), NaiveBayes(features="counts"))
    accuracy = cross_val_score(model, reviews["text"], reviews["five_stars"]).mean()
    assert accuracy > reviews["five_stars"].mean() + 0.08


def test_the_data_is_small_and_credited():
    shipped = [path for path in DATA.rglob("*") if path.suffix in (".gz", ".npz")]
    assert sum(path.stat().st_size for path in shipped) < 6e6
    credits = (DATA / "README.md").read_text(encoding="utf-8")
    assert [path.name for path in shipped if path.name not in credits] == []


def test_films_are_found_by_title():
    given = {"toy story": 5, "The Matrix": 4, "Sabrina (1995)": 3, "Seven": 2}
    assert datasets.by_title(given) == {1: 5, 2571: 4, 7: 3, 47: 2}
    assert datasets.by_title({"Matrix, The (1999)": 4}) == {2571: 4}  # As MovieLens spells it.


@pytest.mark.parametrize(
    ("title", "message"),
    [("Sabrina", r"2 films .*Sabrina \(1954\)"), ("Toy Stroy", "Try 'Toy Story"), ("qqqq", "2016")],
)
def test_an_unclear_title_gets_suggestions(title, message):
    with pytest.raises(ValueError, match=message):
        datasets.by_title({title: 5})


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Harry Poter", "Harry Potter and the"),
        ("Shawshenk Redemtion", "The Shawshank Redemption"),
        ("Frago", "Fargo"),
        ("Starwars", "Star Wars"),
        ("lordoftherings", "The Lord of the Rings"),
        ("Spider man", "Spider-Man (2002)"),
        ("Terminator 2", "Terminator 2: Judgment Day"),
        ("Empire Strikes Back", "Star Wars: Episode V "),
        ("Harry Potter Azkaban", "Harry Potter and the Prisoner of Azkaban"),
        ("Matrix", "The Matrix (1999)"),
        ("Godfather The", "The Godfather (1972)"),
        ("The Fight Club", "Fight Club"),
        ("Les Miserables 2012", "Misérables, Les (2012)"),
        ("Toy Story (1996)", "Toy Story (1995)"),
    ],
)
def test_the_first_suggestion_is_the_film_that_was_meant(typed, meant):
    with pytest.raises(ValueError, match=f"No film is called .* Try ['\"]{re.escape(meant)}"):
        datasets.by_title({typed: 5})


@pytest.mark.parametrize("typed", ["", "  ", "?!", "(", "千と千尋"])
def test_a_title_that_is_like_none_gets_no_suggestions(typed):
    with pytest.raises(ValueError, match="None is close"):
        datasets.by_title({typed: 5})
