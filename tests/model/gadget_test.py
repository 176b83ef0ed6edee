"""Gadget keys, their preimages and children, and vectors with a covariance are what the model of the stream says."""

import json
import unittest
from fractions import Fraction
from typing import Any

import command
import covariance
import messages
from gadget import Key
from gadget_keygen import delegate, generate
from gadget_preimage import Preimages
from gadget_widths import least_width
from modular import Matrix, Ring, scalar
from source import seed_key
from with_files import WithFiles


def flags_for(parameters: str) -> list[str]:
    return ["--" + one.replace("_", "-") for one in parameters.split()]


def public(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name != "R"}


class GadgetModelTest(WithFiles):
    def write_json(self, name: str, content: Any) -> str:
        text = json.dumps(content)
        return self.write(name, text if name == "key" else text.replace('"', ""))

    def keygen(
        self, n: int, q: int | list[int], rank: int, base: int, seed: int = 1, parameters: str = "", **form: Any
    ) -> tuple[Key, int]:
        """What the model gives, which the command must match."""
        ring = Ring(n, q)
        flags = f"n={n} q={','.join(map(str, ring.moduli))} rank={rank} base={base} seed={seed:x} {parameters}"
        flags += "".join(f" {name}={value}" for name, value in form.items())
        key, failures = generate(seed_key(seed), ring, rank, base, parameters=parameters, **form)
        self.assertEqual(json.loads(command.run("keygen", "--gadget", *flags_for(flags))), key.fields())
        return key, failures

    def run_under(
        self, key: Key, words: list[str], tag: Matrix | None = None, extension: Matrix | None = None, stdin: str = ""
    ) -> str:
        words = [*words, "--key", self.write_json("key", key.fields())]
        words += ["--tag-matrix", self.write_json("tag", tag)] if tag else []
        words += ["--extension", self.write_json("b", extension)] if extension else []
        return command.run(*words, stdin=stdin)

    def assert_preimage(self, key: Key, target: list[int], parameters: str, **variant: Matrix) -> None:
        words = ["preimage", "--targets", "-", "--chosen-targets", "--seed", "abc", *flags_for(parameters)]
        line = target if len(key.ring.moduli) == 1 else [c % q for q in key.ring.moduli for c in target]
        printed = self.run_under(key, words, stdin=" ".join(map(str, line)), **variant)
        expected = Preimages(key, parameters).draw(seed_key(0xABC), target, **variant)
        self.assertEqual(list(map(int, printed.split())), expected)

    def assert_answer(self, key: Key, **variant: Matrix) -> None:
        printed = self.run_under(key, ["preimage", "--messages", "-"], stdin="alice", **variant)
        target = messages.target(public(key.fields()), "alice", **variant)
        expected = Preimages(key).draw(messages.own_seed(key.secret_digest()), target, **variant)
        self.assertEqual(list(map(int, printed.split())), expected)

    def delegate(self, parent: Key, identity: str, extension: Matrix | None = None) -> tuple[Key, int]:
        """What the model gives, which the command must match, also from the public key."""
        child, failures = delegate(parent, identity, extension)
        for key, expected in ((parent, child.fields()), (Key.of(public(parent.fields())), public(child.fields()))):
            printed = self.run_under(key, ["delegate", "--identity", identity], extension=extension)
            self.assertEqual(json.loads(printed), expected)
        return child, failures

    def test_keygen_repeats_until_the_bound_holds(self) -> None:
        self.assertEqual(self.keygen(1, 200, 1, 15, seed=1092)[1], 1)

    def test_keygen_repeats_until_the_widths_are_accepted(self) -> None:
        self.assertGreater(self.keygen(2, 27, 1, 3, parameters="sigma=60")[1], 0)
        self.assertGreater(self.keygen(2, 27, 1, 3, parameters="sigma=200 first_sigma=64", drop=1)[1], 0)

    def test_keygen_at_the_greatest_modulus(self) -> None:
        self.keygen(8, 2**62, 2, 2**21)

    def test_an_order_that_changes_no_column_still_seeds_the_key(self) -> None:
        self.assertNotIn("order", self.keygen(2, 17, 1, 4, order="digits")[0].fields())
        self.assertNotIn("order", self.keygen(2, 16, 2, 4, order="digits", drop=1)[0].fields())

    def test_preimage(self) -> None:
        self.assert_preimage(self.keygen(4, 17, 1, 2)[0], [1, -2, 3, 10**30], "sigma=601/2")

    def test_preimage_with_every_option(self) -> None:
        key, _ = self.keygen(2, 2**40, 2, 2**14)
        parameters = f"sigma=1e7 bottom_sigma=40000 security=100 smoothing=1/{2**40}"
        tag = [[[1, 0], [0, 1]], [[0, 0], [-1, 0]]]
        self.assert_preimage(key, [5, 6, 7, 8], parameters, tag=tag, extension=[[[1, 2]], [[3, -4]]])

    def test_residue_form_in_the_order_of_digits(self) -> None:
        key, _ = self.keygen(2, [2**16 + 1, 2**33], 2, 2**12, order="digits")
        self.assert_answer(key, tag=[[[1, 2], [0, 2]], [[5, 0], [3, 0]]], extension=[[[1, 2]], [[3, -(2**40)]]])

    def test_dropped_digits_with_a_given_first_width(self) -> None:
        # σ₀ is below σ₁. The tag has the coefficient q/2, and its H·H* is not real.
        key, _ = self.keygen(2, 16, 2, 2, order="digits", drop=2, tag_bound=Fraction(28, 3))
        parameters, tag = "s=3000 bottom_s=30 first_s=500", [[[1, 0], [0, -8]], [[0, 0], [15, 0]]]
        self.assert_preimage(key, [5, 6, 7, 8], parameters, tag=tag, extension=[[[1, 2]], [[3, -4]]])
        widths = Preimages(key, parameters).widths
        printed = self.run_under(key, ["preimage", "--least-sigma", *flags_for(parameters)[1:]])
        self.assertEqual(Fraction(printed), least_width(widths.accepts).value)

    def test_dropped_digits_under_a_polynomial_tag(self) -> None:
        # Above N = 16, the tag changes only a corner of the factor.
        key, _ = self.keygen(32, 9, 2, 3, drop=1, tag_bound=Fraction(300))
        self.assert_answer(key, tag=scalar([1, 3, 0, -3] + [0] * 27 + [3], 2))

    def test_a_child_with_an_extension_and_its_answer(self) -> None:
        parameters = "bottom_sigma=20 first_sigma=900 security=100"
        parent, _ = self.keygen(2, 64, 1, 4, parameters=parameters, drop=1, tag_bound=Fraction(7, 3))
        child, _ = self.delegate(parent, "sales", [[[1, 2], [3, -4]]])
        self.assert_answer(child, tag=[[[1, 2]]])

    def test_a_child_in_residue_form_of_a_parent_without_a_bound(self) -> None:
        parent, _ = self.keygen(1, [7, 9], 2, 3, order="digits")
        parent.bound = None
        self.assertIsNone(self.delegate(parent, "sales")[0].bound)

    def test_a_child_is_drawn_again_until_its_bound_holds(self) -> None:
        self.assertEqual(self.delegate(self.keygen(1, 200, 1, 15)[0], "27")[1], 1)

    def test_covariance(self) -> None:
        basis = [[[1, 1], [0, 2]], [[0, -1], [2, 0]]]
        shape = [[[900, 0], ["200/3", -150]], [["200/3", 150], [1200, 0]]]
        center = [Fraction(1, 3), Fraction(5), Fraction(-7, 2), Fraction(0)]
        flags = [
            "--basis",
            self.write_json("b", basis),
            "--covariance",
            self.write_json("s", shape),
            "--count",
            "2",
        ]
        printed = command.run(
            "peikert", *flags, "--center", self.write_json("c", list(map(str, center))), "--seed", "1"
        )
        self.assertEqual(
            [[int(word) for word in line.split()] for line in printed.splitlines()],
            [covariance.vector(seed_key(1), basis, shape, center, index) for index in range(2)],
        )


if __name__ == "__main__":
    unittest.main()
