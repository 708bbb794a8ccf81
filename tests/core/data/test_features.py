import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import core
from core import Engineered
from core.data.profile import TableProfile


def test_text_columns_become_dummies_with_a_named_baseline(houses):
    model = core.fit(houses[["town", "size"]], houses["price"])
    assert list(model.coefficients.index) == ["intercept", "town = Bray", "town = Cole", "size"]
    assert_allclose(model.coefficients, smf.ols("price ~ town + size", houses).fit().params)
    assert "baseline of `town` is `Aston`" in model.notes[0]


def test_engineered_features(houses):
    houses["age"] += 1
    built = [
        Engineered("product", ("size", "age")),
        Engineered("ratio", ("size", "age")),
        Engineered("power", ("age",), 1.5),
        Engineered("sqrt", ("size",)),
        Engineered("log", ("size",)),
    ]
    formula = "price ~ I(size*age) + I(size/age) + I(age**1.5) + np.sqrt(size) + np.log(size)"
    oracle, model = (
        smf.ols(formula, houses).fit(),
        core.fit(houses, houses["price"], features=built),
    )
    assert_allclose(model.coefficients, oracle.params, 1e-8)
    assert_allclose(model.predict(houses[["age", "size"]]), oracle.fittedvalues)


def test_a_root_beside_its_source_is_one_extra_term(houses):
    model = core.fit(
        houses, houses["price"], features=["size", Engineered("sqrt", ("size",))], degree=2
    )
    assert list(model.coefficients.index) == ["intercept", "size", "√size", "size²"]
    assert_allclose(
        model.coefficients,
        smf.ols("price ~ size + np.sqrt(size) + I(size**2)", houses).fit().params,
        1e-7,
    )


def test_dates_count_from_a_stated_origin():
    days = pd.Series(pd.date_range("2024-03-01", periods=5, freq="2D"), name="day")
    model = core.fit(days, [1, 7, 13, 19, 25])
    assert_allclose(model.coefficients, [1, 3])
    assert model.notes == ("`day` counts as days since 2024-03-01.",)
    assert_allclose(model.predict({"day": "2024-03-11"}), [31])


def test_blanks_are_left_out_and_counted_or_else_filled(houses):
    houses.loc[[1, 2], "size"], houses.loc[2, "town"], houses.loc[5, "price"] = np.nan, None, np.inf
    X, y = houses[["size", "town"]], houses["price"]
    model, kept = core.fit(X, y), houses.drop([1, 2, 5])
    assert_allclose(model.predict(kept), smf.ols("price ~ size + town", kept).fit().fittedvalues)
    assert (
        model.notes[0] == "Left out 3 rows with blanks: 2 in `size`, 1 in `town` and 1 in `price`."
    )

    mended = houses.drop(5)
    mended = mended.fillna({"size": mended["size"].mean(), "town": mended["town"].mode()[0]})
    oracle = smf.ols("price ~ size + town", mended).fit()
    assert_allclose(core.fit(X, y, fill=True).predict(X.drop(5)), oracle.fittedvalues)


def test_rows_that_cannot_be_predicted_get_nan(houses):
    model = core.fit(houses[["size", "town"]], houses["price"])
    rows = pd.DataFrame({"town": [" BRAY", "Bray", "Dale", "Bray"], "size": [90, 90, 90, None]})
    predicted = model.predict(rows)
    assert predicted[0] == predicted[1] == model.predict([90, "Bray"])[0]
    assert np.isnan(predicted[2:]).all()


def test_whole_numbers_do_not_overflow_in_powers():
    x = np.arange(10, dtype=np.int32) * 50_000
    assert_allclose(core.fit(x, x.astype(float) ** 3, degree=3).coefficients.iloc[-1], 1)


@pytest.mark.parametrize(
    ("X", "y", "options", "cause"),
    [
        ([1], [2], {}, "at least 2 rows"),
        ([], [], {}, "at least 2 rows"),
        ([1, 2], [3, 3], {}, "only one value"),
        ([1, 2], ["a", "a"], {"kind": "logistic"}, "only one value"),
        ([1, 2], ["a", "b"], {}, "not numbers"),
        ([1, 2], [1, 2, 3], {}, "must match"),
        ([np.nan, np.nan], [1, 2], {}, "blank in every row"),
        (range(30), np.arange(30) / 7, {"kind": "logistic"}, "too many to be classes"),
        ([1, 2], ["a", "b"], {"kind": "logistic", "positive": "c"}, "no label `c`"),
        ([1, 0], [1, 2], {"features": [Engineered("log", ("x",))]}, "In row 2, `x` is 0"),
        (np.eye(30), range(30), {"degree": 12}, "limit is 2,500"),
        (np.eye(900), range(900), {"degree": 12}, "over a trillion terms"),
        ([1e200, 2e200, 4e200], [1, 2, 3], {"degree": 2}, "too large"),
        ([1, 2], [1e200, 2e200], {}, "too large"),
        ([1, 2], [1, 2], {"l2": -1}, "λ"),
        ([1, 2], [1, 2], {"degree": 0}, "degree"),
        ([1, 2], [1, 2], {"scaling": "minmax"}, "scalings are"),
        ([1, 2], [1, 2], {"solver": "gradient_descent", "alpha": 0}, "α"),
    ],
)
def test_refusals_name_the_cause(X, y, options, cause):
    with pytest.raises(core.DataError, match=cause):
        core.fit(X, y, **options)


def test_a_model_prints_a_summary():
    text = repr(core.fit([1, 2], [300, 500]))
    assert "by the normal equation" in text
    assert [line.split() for line in text.splitlines()[2:]] == [["intercept", "100"], ["x", "200"]]


def test_suggestions_pass_over_ids_and_free_text(houses):
    noise = {
        "n": range(1, 81),
        "customerId": range(900, 980),
        "remark": [f"r{i}" for i in range(80)],
    }
    table_profile = TableProfile(
        pd.concat([pd.DataFrame(noise), houses.assign(same=1.0, order_id=houses["age"])], axis=1)
    )
    assert (table_profile.target("linear"), table_profile.target("logistic")) == ("price", "sold")
    assert table_profile.features("price") == ["size", "age", "town", "sold"]
    assert table_profile.features("price", True) == ["size"]


def test_a_counter_is_a_feature_when_it_is_the_only_one():
    assert TableProfile(pd.DataFrame({"x": [1.0, 2, 3], "y": [2.0, 4, 7]})).features("y") == ["x"]


def test_a_feature_that_gives_the_target_away_is_found(houses):
    frame = houses.assign(
        tax=houses["price"] * 0.07, buyer=houses["sold"].map({"yes": "a", "no": "b"})
    )
    assert TableProfile(frame).giveaways("price", ["size", "tax", "town"]) == ["tax"]
    assert TableProfile(frame).giveaways("sold", ["age", "buyer"]) == ["buyer"]


@pytest.mark.parametrize("beside", [[], ["size"]])
def test_an_engineered_feature_is_built_from_the_filled_values(houses, beside):
    houses.loc[::6, "size"], houses.loc[::7, "age"] = np.nan, np.nan
    features = [*beside, core.Engineered("product", ("size", "age"))]
    filled = houses.fillna(houses[["size", "age"]].mean())
    model = core.fit(houses, houses["price"], features=features, fill=True)
    by_hand = core.fit(filled, filled["price"], features=features)
    np.testing.assert_allclose(model.coefficients, by_hand.coefficients)
    np.testing.assert_allclose(model.predict(houses), by_hand.predict(filled))


def test_a_value_that_does_not_exist_is_not_filled(houses):
    model = core.fit(
        houses, houses["price"], features=[core.Engineered("log", ("size",))], fill=True
    )
    assert np.isnan(model.predict({"size": [-1, np.nan]})).tolist() == [True, False]
    signs = pd.DataFrame({"a": [1, 2, 3], "b": [-1, 1, np.nan]})
    with pytest.raises(core.DataError, match="once blanks are filled"):
        core.fit(signs, [1, 2, 4], features=[core.Engineered("ratio", ("a", "b"))], fill=True)
