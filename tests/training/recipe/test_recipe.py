import json
import random
import shutil
import sys
from dataclasses import replace

import pytest
import tokenizers
import torch
import transformers
from safetensors.torch import load_file
from typer.testing import CliRunner

import mathkin
from mathkin import Exercise, InputError, ModelError
from mathkin.cli import app
from mathkin.evaluation.cases import Example
from mathkin.model.files import CALIBRATION, SHIPPED, TOKENIZER
from mathkin.training.encoders import load_network
from mathkin.training.recipe import filtering, presets
from mathkin.training.recipe.augmentation import Problem
from mathkin.training.recipe.contrast import Groups
from mathkin.training.recipe.joint import JointTask
from mathkin.training.recipe.run import train_recipe
from mathkin.training.recipe.sources import Sources
from mathkin.training.recipe.vocabulary import load_public, trim_vocabulary
from mathkin.training.schedule import Schedule

SECRET = "一只长颈鹿每天吃{}千克树叶，{}天一共要吃掉多少千克树叶？"
TRAIN = {
    "书架上有{}本书，又买来{}本，现在有多少本？": "{}+{}",
    "每盒有{}支笔，{}盒一共有多少支？": "{}*{}",
    "Ann has {} beads and loses {}. How many beads are left?": "{}-{}",
}
DEV = {"Sam had {} stamps, then he was given {} more. How many stamps now?": "{}+{}"}
TOPICS = {
    "area": "Find the area of a {} that is 3 m by 5 m.",
    "time": "When does the {} leave, if it is late?",
}


def problems(templates, count, equations=True):
    rng = random.Random(0)
    for number in range(count):
        text, equation = list(templates.items())[number % len(templates)]
        a, b = rng.randrange(31, 60), rng.randrange(13, 30)
        answer = {"+": a + b, "-": a - b, "*": a * b}[equation[2]]
        row = {"source": "written", "text": text.format(a, b), "answer": answer}
        yield row | {"equation": equation.format(a, b) if equations else None}


def exercises(frame, things):
    for topic, text in TOPICS.items():
        for thing in things.split():
            stem = frame.format(text.format(thing), thing)
            yield {
                "stem": stem,
                "concepts": [f"maths->{topic}"],
                "analysis": f"Think of the {topic} of {thing}s.",
            }


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    files = {
        "problems/train": [*problems(TRAIN, 30), *problems({SECRET: "{}*{}"}, 2)],
        "problems/answers-only": problems(TRAIN, 6, equations=False),
        "problems/dev-small": problems(DEV, 6),
        "problems/other": problems(TRAIN, 1),
        "exercises/train-bank": exercises("{}", "bus tram ship boat van car truck"),
        "exercises/dev-bank": exercises(
            "Here a {1} is drawn, and a second {1}. Name it.", "mat rug box lid tin jar"
        ),
        "own/test-sheet": problems({SECRET: "{}*{}"}, 1),
        "own/dev-sheet": problems(DEV, 2),
    }
    for name, rows in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    (folder / "own/wrong-keys.tsv").write_text("# none\n")
    return folder


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    """An untrained encoder with a vocabulary of the public one's kind."""
    folder = tmp_path_factory.mktemp("encoder")
    backend = tokenizers.Tokenizer.from_file(str(SHIPPED / TOKENIZER))
    transformers.TokenizersBackend(tokenizer_object=backend).save_pretrained(folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=backend.get_vocab_size(), **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def tiny(encoder):
    schedule = Schedule(steps=8, batch_size=8, average=0.9, evaluate_every=4)
    return replace(
        presets.PRESETS["toy"],
        encoder=encoder,
        layers=1,
        vocabulary=4000,
        pretraining=schedule,
        first_solver=schedule,
        joint=replace(schedule, steps=12),
        similarity_share=0.9,
    )


@pytest.fixture(scope="module")
def made(data, tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(presets.PRESETS, "toy", tiny)
        arguments = [
            str(data),
            "-o",
            str(folder),
            "--own-data",
            str(data / "own"),
            "--preset",
            "toy",
            "--json",
        ]
        result = CliRunner().invoke(app, ["train", "recipe", *arguments], catch_exceptions=False)
    return folder, json.loads(result.stdout)["stages"]


def test_the_recipe_makes_a_folder_like_the_shipped_one_that_solves_and_searches(made):
    folder, _ = made
    assert {"MODEL_CARD.md", CALIBRATION, "centre.json", "heads.onnx", "topics.npz"} < {
        file.name for file in folder.iterdir()
    }
    solution = mathkin.solve("书架上有35本书，又买来17本，现在有多少本？", model=folder)
    assert solution.status == "unsure"  # nothing this small may be trusted
    with mathkin.Bank(":memory:", folder) as bank:
        bank.add(Exercise(text.format("bus")) for text in TOPICS.values())
        assert "area" in bank.similar(TOPICS["area"].format("van"), k=1)[0].exercise.stem


def test_no_stage_sees_a_held_out_text(made):
    folder, stages = made
    assert stages["filter"]["files"]["problems/train"] == {
        "rows": 32,
        "removed": 2,
        "by_set": {"own/test-sheet": 2},
    }
    assert stages["filter"]["unused"] == ["problems/other"]
    holders = [
        file.name for file in (folder / "stages").glob("*.json*") if "长颈鹿" in file.read_text("utf-8")
    ]
    assert holders == ["leaks.jsonl"]


def test_every_loss_is_trained_and_the_card_tells_what_the_run_did(made, encoder):
    folder, stages = made
    lines = (folder / "stages/joint/metrics.jsonl").read_text().splitlines()
    assert {"solving", "contrast", "pairs", "weight_t3"} < {
        name for line in lines for name in json.loads(line)
    }
    assert stages["labels"]["found"] == stages["labels"]["tried"] == 6
    assert stages["joint"]["problems"] == sum(stages["augmentation"]["problems"].values()) + 6
    card = (folder / "MODEL_CARD.md").read_text("utf-8")
    for fact in (encoder, "12 steps of 8 on", "| problems/train | 32 | 2 |", "6 of 6", "unsure of every"):
        assert fact in card


def test_a_run_killed_in_the_joint_stage_resumes_to_the_same_weights(made, data, tiny, tmp_path, monkeypatch):
    def run(**more):
        return train_recipe(data, tmp_path, tiny, own_data=data / "own", **more)

    assert list(run(data_only=True).stages) == ["filter", "vocabulary", "augmentation"]
    steps, forward = [], JointTask.forward

    def counted(task, rows, rng):
        steps.append(bool(task.similarity))
        if len(steps) == 8 + 7:
            raise KeyboardInterrupt
        return forward(task, rows, rng)

    monkeypatch.setattr(JointTask, "forward", counted)
    monkeypatch.setattr(filtering, "find_leaks", None)
    monkeypatch.setattr("mathkin.training.recipe.run.export", lambda *_: sys.exit())
    with pytest.raises(KeyboardInterrupt):
        run()
    with pytest.raises(SystemExit):
        run()
    assert steps == [False] * 8 + [True] * (7 + 8)  # from the checkpoint of step 4
    resumed, unbroken = (
        load_file(top / "stages/joint/checkpoint.safetensors") for top in (tmp_path, made[0])
    )
    assert resumed.keys() == unbroken.keys()
    assert all(torch.equal(resumed[name], unbroken[name]) for name in unbroken)


def test_calibrating_again_gives_what_the_recipe_gave(made, data, tmp_path):
    folder = shutil.copytree(made[0], tmp_path / "copy", ignore=shutil.ignore_patterns("stages", CALIBRATION))
    arguments = ["train", "calibrate", str(data), str(folder), "--own-data", str(data / "own")]
    assert "unsure of every" in CliRunner().invoke(app, arguments, catch_exceptions=False).stdout
    assert (folder / CALIBRATION).read_bytes() == (made[0] / CALIBRATION).read_bytes()


def test_fitting_topics_again_gives_what_the_recipe_gave(made, data, tmp_path):
    folder = shutil.copytree(
        made[0], tmp_path / "copy", ignore=shutil.ignore_patterns("stages", "topics.npz")
    )
    arguments = ["train", "topics", str(data), str(folder), "--own-data", str(data / "own"), "--json"]
    fitted = json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)
    assert fitted["stems"] == made[1]["topics"]["stems"] == {"exercises/train-bank": 14}
    assert (folder / "topics.npz").exists()


def test_a_folder_of_another_run_or_of_other_files_is_left_alone(made, data, tiny, tmp_path):
    with pytest.raises(InputError, match="seed was 0, is 1"):
        train_recipe(data, made[0], replace(tiny, seed=1), own_data=data / "own")
    changed = shutil.copytree(data, tmp_path / "data")
    (changed / "own/test-new.jsonl").write_text('{"text": "1+1=?"}\n')
    with pytest.raises(InputError, match="own/test-new"):
        train_recipe(changed, made[0], tiny, own_data=changed / "own")
    with pytest.raises(InputError, match="not empty"):
        train_recipe(data, changed, tiny, own_data=data / "own")


def test_incomplete_data_is_refused_at_once(data, tmp_path):
    with pytest.raises(InputError, match="has no problems/train"):
        Sources.find(tmp_path)
    with pytest.raises(InputError, match="--own-data"):
        Sources.find(data, tmp_path)
    assert {"own/dev-worksheets", "own/test-worksheets"} < Sources.find(data).held_out.keys()


def test_translations_and_worked_solutions_leak_too():
    worked = "Each giraffe eats the same amount, so we multiply the leaves of one day by the days."
    training = {
        "train": [
            Exercise(SECRET.format(3, 4), id="set-1"),
            Exercise("A giraffe eats 3 kg a day. How much in 4 days?", id="set-en-1"),
            Exercise("An okapi?", id="set-en-2"),
            Exercise("And a zebra?", id="set-en-3"),
            Exercise("Quite another wording", analysis=worked),
        ]
    }
    sets = {"dev": [Exercise(SECRET.format(5, 6), analysis=worked), Exercise("一只霍加狓？", id="set-2")]}
    leaks = filtering.find_leaks(training, sets, filtering.index_held_out(sets))
    assert filtering.without(training, leaks) == {"train": [training["train"][3]]}


def test_a_kept_token_keeps_its_embedding_and_any_text_can_be_spelled(encoder, tmp_path):
    texts = ["The triangle has 1234 sides 三角形 ⊿"] * 5
    report = trim_vocabulary(load_public(encoder), texts, 3700, tmp_path)
    public, trimmed = load_network(encoder), load_network(tmp_path)
    assert (report.added, report.unknown) == (1, 0)
    assert report.after == trimmed.encoder.config.vocab_size <= 3700
    for token in ("▁has", "角", "<mask>", "<rank3>"):
        before, after = (
            net.encoder.get_input_embeddings().weight[net.tokenizer.backend.token_to_id(token)]
            for net in (public, trimmed)
        )
        assert torch.equal(before, after)
    assert "<unk>" not in trimmed.tokenizer.backend.encode("Quizzes, 98.7% 小明的妈妈!").tokens


def test_an_unsuitable_encoder_is_refused_before_the_folder_is_claimed(data, tiny, tiny_encoder, tmp_path):
    with pytest.raises(ModelError, match="unigram"):
        train_recipe(data, tmp_path, replace(tiny, encoder=str(tiny_encoder())), own_data=data / "own")
    assert not any(tmp_path.iterdir())


def test_partners_share_a_concept_an_exercise_or_a_method():
    bank = [
        Exercise(f"{topic} {thing}", concepts=[topic], analysis=f"{topic} {thing} is worked out like this")
        for topic in ("area", "time")
        for thing in ("bus", "van", "car")
    ]
    shapes = {"sum a": [1, 44, 45], "sum b": [1, 46, 44], "product a": [3, 44, 45], "product b": [3, 45, 44]}
    solved = [
        Problem("given", "", stem, "", "", Example([], [], [], target)) for stem, target in shapes.items()
    ]
    groups, rng = Groups(bank, solved, 44), random.Random(0)
    assert groups.counts() == {"concept": 2, "analysis": 6, "method": 2}
    for first, second, _ in (pair for _ in range(30) for pair in groups.draw(5, rng)):
        shorter, longer = sorted((first, second), key=len)
        assert first != second
        assert longer.startswith(shorter if "worked" in longer else shorter.split()[0])
