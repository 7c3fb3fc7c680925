"""A recipe is read as declared, and as shown where the declaration lacks a part."""

import json

import pytest

from lazyextract import Document, Options, Recipe, Rules

INGREDIENTS = ["200 g oats", "2 tbsp butter", "1 egg", "Salt"]
STEPS = ["Rub the butter into the oats, and stir in the egg and salt.", "Bake until golden."]


def declared(**properties):
    item = {"@type": "Recipe", "name": "Oat cakes", **properties}
    return f"<script type=application/ld+json>{json.dumps(item)}</script>"


def each(tag, texts):
    return "".join(f"<{tag}>{text}</{tag}>" for text in texts)


def step(text):
    return {"@type": "HowToStep", "name": "Next", "text": text}


def section(*members):
    return {"@type": "HowToSection", "name": "The dough", "itemListElement": members}


LISTED = f"<h2>Ingredients</h2><ul>{each('li', INGREDIENTS)}</ul>"
METHOD = f"<h2>Method</h2><ol>{each('li', STEPS)}</ol>"


def test_a_declared_recipe():
    html = declared(
        recipeIngredient=INGREDIENTS,
        recipeInstructions=STEPS,
        prepTime="PT10M",
        cookTime="PT25M",
        recipeYield=[12, "12 cakes"],
    )
    assert Document(html).recipe == Recipe("Oat cakes", INGREDIENTS, STEPS, 35, "12 cakes")


@pytest.mark.parametrize(
    "steps",
    [
        [section(step(STEPS[0])), section(section(step(STEPS[1])))],
        {"@type": "ItemList", "itemListElement": [{"item": step(text)} for text in STEPS]},
        [{"@type": "HowToStep", "itemListElement": [{"text": text} for text in STEPS]}],
        f"1. {STEPS[0]}\n2. {STEPS[1]}",
        each("p", STEPS).replace("<", "&lt;"),
    ],
)
def test_steps_in_any_shape(steps):
    assert Document(declared(recipeInstructions=steps)).recipe.steps == STEPS


def test_a_section_that_holds_itself_ends():
    endless = {"@id": "#a", **section(step("Stir."), {"@id": "#a"})}
    assert Document(declared(recipeInstructions=endless)).recipe.steps == ["Stir."]


def test_microdata():
    listed = "".join(f"<li itemprop=recipeIngredient>{text}</li>" for text in INGREDIENTS)
    html = f"""<div itemscope itemtype=http://schema.org/Recipe><ul>{listed}</ul>
        <time itemprop=totalTime datetime=PT1H>an hour</time>
        <ol itemprop=recipeInstructions>{each("li", STEPS)}</ol></div>"""
    assert Document(html).recipe == Recipe(None, INGREDIENTS, STEPS, 60)


@pytest.mark.parametrize(
    ("written", "minutes"),
    [
        ("PT1H30M", 90),
        ("PT1.5H", 90),
        ("PT5400S", 90),
        ("P0Y0M0DT1H30M0.000S", 90),
        ("P1DT1H", 1500),
        ("PT1H30", 90),
        ("PT90 minutes", 90),
        ("1 hr 30 mins", 90),
        ("1 hour and 30 minutes", 90),
        ("1½ Stunden", 90),
        ("1,5 Std.", 90),
        ("1 1/2 hours", 90),
        ("an hour and a half", 90),
        ("half an hour", 30),
        ("two hours", 120),
        ("1h30", 90),
        ("1:30", 90),
        ("1時間30分", 90),
        ("1 час 30 минут", 90),
        ("80–90 min", 90),
        (90, 90),
        ("PT0M", None),
        ("overnight", None),
        ("9" * 5000, None),
    ],
)
def test_durations(written, minutes):
    assert Document(declared(totalTime=written)).recipe.minutes == minutes


@pytest.mark.parametrize(
    "html",
    [
        LISTED + METHOD,
        f"<p><b>Zutaten:</b></p><p>{'<br>'.join(INGREDIENTS)}</p><h3>Zubereitung</h3>"
        + each("p", STEPS),
        f"<div class=ingredients>{each('div', INGREDIENTS)}</div>{METHOD}",
        LISTED + each("p", STEPS),
        "<h2>Ingredients for 4</h2><table><tr><td>200 g<td>oats<tr><td>2 tbsp<td>butter"
        f"<tr><td>1<td>egg<tr><td><td>Salt</table>{METHOD}",
        f"<h2>Ingredients</h2><ul><li>Oats, the coarse kind</ul><h2>Recipe</h2>{LISTED}{METHOD}",
        f"<h2>Ingredients</h2><h3>Dry</h3><ul>{each('li', INGREDIENTS[:2])}</ul>"
        f"<h3>Wet</h3><ul>{each('li', INGREDIENTS[2:])}</ul>{METHOD}",
        declared(recipeIngredient=["oats", "butter", "egg", "salt"]) + LISTED + METHOD,
    ],
)
def test_a_shown_recipe(html):
    notes = "<h2>Notes</h2><ul><li>They keep for a week in a tin, if nobody finds it.</ul>"
    found = Document(f"<article><h1>Oat cakes</h1>{html}{notes}</article>").recipe
    assert (found.name, found.ingredients, found.steps) == ("Oat cakes", INGREDIENTS, STEPS)


@pytest.mark.parametrize(
    ("html", "servings"),
    [
        ("<p>Prep time: 10 min | Cooking time: 25 min | Serves 4</p>", "4"),
        ("<dl><dt>Prep<dd>10 min<dt>Total time<dd>35 min<dt>Makes<dd>12 cakes</dl>", "12 cakes"),
        ("<p>Active time: 10 min</p><p>Time: 35 min</p><p>Serves 4</p>", "4"),
        ("<p>35 minutes</p><p>4 servings</p>", "4 servings"),
    ],
)
def test_shown_times_and_servings(html, servings):
    found = Document(html + LISTED + METHOD).recipe
    assert (found.minutes, found.servings) == (35, servings)


@pytest.mark.parametrize(
    "html",
    [
        f"<h2>Ingredients</h2><ul><li>Water<li>Glycerin</ul>{METHOD}",
        f"<h2>Ingredients</h2><ul><li>Fat 4 g<li>Protein 2 g<li>Fibre 1 g</ul>{METHOD}",
        f"<ul>{each('li', [f'L{n}: check the cache' for n in range(6)])}</ul>{METHOD}",
        f"<h2>What you need</h2><ul><li>Python<li>A terminal</ul>{METHOD}",
        "",
    ],
)
def test_other_lists_make_no_recipe(html):
    assert Document(f"<h1>Soap</h1>{html}").recipe is None


def test_a_recipe_without_headings_is_known_by_steps_that_use_its_ingredients():
    listed = ["200 g oats", "2 tbsp butter", "50 g sugar", "100 ml milk", "1 tsp salt"]
    html = f"<h1>Oat cakes</h1><ul>{each('li', listed)}</ul>"
    assert Document(html + each("p", STEPS)).recipe.ingredients == listed
    assert Document(html + "<p>All of it is packed in a box that is easy to carry.").recipe is None


def test_short_steps_end_at_the_comments():
    html = """<p><b>材料（2人分）</b><br>じゃがいも 2個<br>水 400ml</p>
        <h2>作り方</h2><p>野菜を切る。<p>鍋で20分煮る。<h2>コメント</h2><p>おいしい。"""
    found = Document(html).recipe
    assert found.ingredients == ["じゃがいも 2個", "水 400ml"]
    assert found.steps == ["野菜を切る。", "鍋で20分煮る。"]


def test_rules_correct_each_part():
    rules = Rules.from_dict({"*": {"recipe.steps": ".do", "recipe.minutes": "time"}})
    html = declared(recipeInstructions="Stir.") + "<p class=do>Mix.<p class=do>Bake.<time>1h</time>"
    found = Document(html.replace("<time", "</p><time"), options=Options(rules=rules)).recipe
    assert (found.steps, found.minutes) == (["Mix.", "Bake."], 60)


def test_explain_gives_each_parts_source():
    found = Document(declared(recipeIngredient=INGREDIENTS) + METHOD).explain("recipe")
    chosen = {c.note.partition(":")[0]: c.source for c in found.candidates if ": chosen" in c.note}
    assert chosen["ingredients"] == "json-ld Recipe.recipeIngredient"
    assert [element.text for element in Document(METHOD).select(chosen["steps"])] == STEPS


def test_a_section_that_holds_itself_is_read_once():
    again = [{"@id": "#dough"}] * 3000
    section = {"@type": "HowToSection", "@id": "#dough", "itemListElement": [*again[:99], "Knead."]}
    recipe = {"@type": "Recipe", "recipeInstructions": [section, "Bake.", *again]}
    doc = Document(f"<script type=application/ld+json>{json.dumps(recipe)}</script>")
    assert doc.recipe.steps == ["Knead.", "Bake."]


@pytest.mark.parametrize("time", ["1 hora y media", "1 hora y 30 minutos", "1 ora e 30 minuti"])
def test_hours_and_minutes_joined_by_a_single_letter(time):
    recipe = {"@type": "Recipe", "recipeInstructions": "Bake.", "totalTime": time}
    doc = Document(f"<script type=application/ld+json>{json.dumps(recipe)}</script>")
    assert doc.recipe.minutes == 90


FOLDS = [
    "Roll out the dough thinly.",
    *["Fold it in three, and chill it."] * 2,
    "Bake until golden.",
]


@pytest.mark.parametrize(
    "html",
    [
        declared(recipeInstructions=FOLDS),
        declared(
            recipeInstructions=[FOLDS[0], {"@id": "#a", **step(FOLDS[1])}, {"@id": "#a"}, FOLDS[3]]
        ),
        f"{LISTED}<h2>Method</h2><ol>{each('li', FOLDS)}</ol>",
        f"{LISTED}<h2>Method</h2>" + f"<ol>{each('li', FOLDS)}</ol>" * 2,
    ],
)
def test_a_repeated_step_is_kept_but_a_second_copy_of_the_list_is_not(html):
    assert Document(html).recipe.steps == FOLDS


def test_two_parts_may_need_the_same_ingredients():
    listed = each("li", ["100 g flour", "50 g butter"])
    html = f"<h2>Ingredients</h2><h3>Base</h3><ul>{listed}</ul><h3>Top</h3><ul>{listed}</ul>"
    assert Document(html + METHOD).recipe.ingredients == ["100 g flour", "50 g butter"] * 2
