"""What a run may replace, and when: secret keys, side outputs and mount points."""

import base64
import json
import os
import random
import re
import subprocess
import textwrap
import time
import unittest
from pathlib import Path

import command
from case import KEY, SEED, Case, npy

SAMPLE = ("sample", *SEED, "--sigma", "3")
KEYGEN = ("keygen", "--n", "8", "--q", "97")
VECTORS = ("peikert", *SEED, "--table1", "8")
SECRET = json.dumps(KEY)
REFUSAL = "seems to hold a secret key; choose another file, or replace it with --force"


def falcon_key() -> bytes:
    key = json.loads(command.run("keygen", "--n", "512", "--q", "12289", *SEED))
    fields = [("f", 6), ("g", 6), ("F", 8)]
    bits = "".join(format(c % 2**size, f"0{size}b") for name, size in fields for c in key[name])
    return b"\x59" + int(bits, 2).to_bytes(1280, "big")


def der(tag: int, content: bytes) -> bytes:
    return bytes([tag, 0x82]) + len(content).to_bytes(2, "big") + content


def wait_for_draft(process: subprocess.Popen[bytes], name: str) -> None:
    """Waits for one that stays, where the first only tries the folder."""
    seen: set[Path] = set()
    while process.poll() is None and not seen & (now := set(Path().glob(f"{name}.partial-*"))):
        seen = now
        time.sleep(0.2)


class SecretKeyTest(Case):
    def test_every_output_flag_refuses_a_key_unless_forced(self) -> None:
        command.run("precompute", "sample", "--sigma", "3", "-o", "saved")
        self.write("z", command.run(*SAMPLE, "--count", "200"))
        self.write("own", SECRET)
        self.write("u", "5 11 3 14")
        self.write("queries", "3 1/2 8")
        bench = "bench peikert --n 2 --repetitions 1"
        for line in [
            "keygen --n 8 --q 97 -o",
            "keygen --n 8 --q 97 --public-key",
            "keygen --gadget --n 4 --q 97 -o",
            "sample --sigma 3 -o",
            "quantile queries -o",
            f"peikert --table1 8 --seed {SEED[1]} --resume -o",
            "peikert --table1 8 --describe -o",
            "peikert --table1 8 --save-g",
            "peikert --table1 8 --save-basis",
            "preimage --key own --targets u --sigma 900 -o",
            "precompute sample --sigma 3 -o",
            "precompute peikert --table1 8 -o other --save-g",
            "precompute hardware --sigma 3.33 -o",
            "info saved -o",
            "check --sigma 3 z -o",
            "check --sigma 3 z --chart",
            f"{bench} -o",
            f"{bench} --csv",
            f"{bench} --chart",
        ]:
            with self.subTest(line):
                self.write("key", SECRET)
                before = sorted(os.listdir())
                self.assert_refused([*line.split(), "key"], "key " + REFUSAL)
                self.assertEqual((Path("key").read_text(), sorted(os.listdir())), (SECRET, before))
                command.run(*line.split(), "key", "--force")
                self.assertNotEqual(Path("key").read_bytes(), SECRET.encode())

    def test_a_key_is_known_in_any_form_and_when_damaged(self) -> None:
        raw = falcon_key()
        pkcs8 = der(0x30, b"\2\1\0\x30\7\6\5\x2b\xce\x0f\3\x0b" + der(4, raw))
        lines = textwrap.fill(base64.b64encode(pkcs8).decode(), 64)
        gadget = command.run("keygen", "--gadget", "--n", "512", "--q", "1073741789", *SEED)
        self.assertGreater(gadget.index('"R"'), 1 << 17)
        texts = {
            "ntru": command.run("keygen", "--n", "64", "--q", "12289", *SEED),
            "indented": json.dumps(dict(reversed(KEY.items())), indent=2),
            "repr": repr(KEY),
            "gadget": gadget,
            "hex": textwrap.fill(raw.hex(), 60),
            "colons": raw.hex(":"),
            "array": "const uint8_t sk[] = {" + ", ".join(f"0x{byte:02x}" for byte in raw) + "};",
            "base64": base64.b64encode(raw).decode(),
            "base64 of der": lines,
            "pem": f"-----BEGIN PRIVATE KEY-----\n{lines}\n-----END PRIVATE KEY-----\n",
            "commas": raw.hex(","),
            "prefixes": " ".join(f"0X{byte:02X}" for byte in raw),
            "casts": ", ".join(f"(byte) 0x{byte:02x}" for byte in raw),
            "nist in base64": f"sk = {base64.b64encode(raw).decode()}\n",
            "nist": f"count = 0\npk = 09AB\nsk = {raw.hex().upper()}\n",
        }
        whole = {"raw": raw, "der": pkcs8}
        for name, text in texts.items():
            whole |= {f"{name} in {code}": text.encode(code) for code in ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]}
        forms = {"bare": raw[1:], "first byte lost": b"\0" + raw[1:], "hybrid": b"\0\0\0\4abcd" + raw, **whole}
        forms["base64 in groups"] = " ".join(textwrap.wrap(texts["base64"], 4)).encode()
        forms["escaped names"] = re.sub(r'"(\w)"', lambda name: f'"\\u{ord(name[1]):04x}"', SECRET).encode()
        tiny = json.loads(command.run("keygen", "--n", "8", "--q", "12289", *SEED))
        small = b"\x53" + bytes(c % 256 for name in "fgF" for c in tiny[name])
        forms |= {"tiny": small, "tiny in hex": small.hex().encode(), "tiny in base64": base64.b64encode(small)}
        forms["start zeroed"] = bytes(70000) + gadget.encode()[70000:]
        for name, data in whole.items():
            cut = len(data) * 9 // 10
            forms |= {f"{name}, cut": data[:cut], f"{name}, spoilt": data[:cut] + b"?\0\0!" + data[cut + 4 :]}
        for name, data in forms.items():
            with self.subTest(name):
                self.assert_refused([*SAMPLE, "-o", self.write("key", data)], REFUSAL)
                self.assertTrue(Path("key").read_bytes() == data)

    def test_other_files_are_replaced(self) -> None:
        command.run(*KEYGEN, "--public-key", "ntru")
        command.run("keygen", "--gadget", "--n", "512", "--q", "1073741789", "--public-key", "gadget")
        hardened = ("precompute", "sample", "--sigma", "20", "--algorithm", "ziggurat-hardened", "-o", "-")
        others = [
            b"",
            b"Very old notes, which start with the same letter as one of Falcon's keys does in base64\n" * 3,
            b"59\n" * 1281,
            b"51\n" * 7,
            b"Results here\n",
            b"\x09" + random.Random(1).randbytes(896),
            b"-----BEGIN PUBLIC KEY-----\nMIIDjzAHBgUrzg8DCwOCA4IACQ==\n-----END PUBLIC KEY-----\n",
            npy(list(b'{"f":[1]}'), (9,)),
            Path("ntru").read_bytes(),
            Path("gadget").read_bytes(),
            self.binary(*VECTORS, "--describe"),
            self.binary("precompute", "hardware", "--sigma", "3.33"),
            *(self.binary(*hardened, "--format", form) for form in ["sampler", "text", "c"]),
        ]
        for data in others:
            with self.subTest(data[:30]):
                command.run(*SAMPLE, "-o", self.write("out", data))
                self.assertEqual(Path("out").read_text(), command.run(*SAMPLE))

    def test_a_key_is_safe_behind_a_link_or_a_descriptor(self) -> None:
        os.symlink(self.write("key", SECRET), "link")
        self.assert_refused([*KEYGEN, "-o", "link"], "link " + REFUSAL)
        with open("key", "r+") as file:
            self.assertEqual(subprocess.run([command.PATH, *SAMPLE], stdout=file).returncode, 2)
        self.assertEqual(Path("key").read_text(), SECRET)
        os.symlink("new", "ahead")
        self.assert_refused([*KEYGEN, "-o", "new", "--public-key", "ahead", "--force"], "a file apart")

    def test_the_refusal_comes_before_any_input_is_read(self) -> None:
        self.assert_refused(["peikert", "--sigma", "9", "--g", "missing", "-o", self.write("key", SECRET)], REFUSAL)

    def test_a_key_that_comes_during_the_run_stays_and_so_do_the_results(self) -> None:
        args = [*VECTORS, "--centers", "-"]
        row = "1 2 3 4 5 6 7 8\n"
        for key, other in [("out", "g"), ("g", "out")]:
            self.write(other, "old")
            pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
            with subprocess.Popen([command.PATH, *args, "-o", "out", "--save-g", "g"], **pipes, bufsize=0) as process:
                process.stdin.write(row.encode())
                wait_for_draft(process, "g")
                self.write(key, SECRET)
                message = process.communicate()[1].decode()
            self.assertEqual((process.returncode, Path(key).read_text(), Path(other).read_text()), (2, SECRET, "old"))
            (draft,) = Path().glob("out.partial-*")
            self.assertIn(f"what was meant for out is in {draft}", message)
            self.assertEqual(draft.read_text(), command.run(*args, stdin=row))
            for path in Path().iterdir():
                path.unlink()

    def test_of_several_keygens_at_once_one_succeeds(self) -> None:
        for old in [None, "old"] * 3:
            Path("key").unlink(missing_ok=True)
            if old:
                self.write("key", old)
            runs = [(*KEYGEN, "--seed", f"{i}" * 32) for i in range(1, 7)]
            processes = [subprocess.Popen([command.PATH, *run, "-o", "key"], stderr=subprocess.DEVNULL) for run in runs]
            statuses = [process.wait() for process in processes]
            self.assertEqual(sorted(statuses), [0, 2, 2, 2, 2, 2])
            self.assertEqual(Path("key").read_text(), command.run(*runs[statuses.index(0)]))


class SideOutputTest(Case):
    def test_a_run_that_fails_replaces_none(self) -> None:
        self.write("z", command.run(*SAMPLE, "--count", "200"))
        self.write("rows", "1 2 3 4 5 6 7 8\n" * 3 + "?\n")
        for line in [
            "peikert --table1 8 --centers rows -o out --save-g side",
            "peikert --table1 8 --centers rows --save-basis side",
            "peikert --table1 8 -o /dev/full --save-basis side",
            "peikert --table1 8 --describe -o /dev/full --save-g side",
            "precompute peikert --table1 8 -o out --save-g /dev/full",
            "keygen --n 8 --q 97 -o /dev/full --public-key side",
            "keygen --n 8 --q 97 -o out --public-key /dev/full",
            "check --sigma 3 z -o out --chart /dev/full",
            "bench peikert --n 2 --repetitions 1 -o /dev/full --csv side --chart out",
        ]:
            with self.subTest(line):
                names = [self.write("out", "old"), self.write("side", "old")]
                self.assertNotEqual(command.attempt(*line.split()).returncode, 0)
                self.assertEqual([Path(name).read_bytes() for name in names], [b"old", b"old"])
                self.assertEqual(sorted(os.listdir()), ["out", "rows", "side", "z"])

    def test_a_stopped_run_replaces_none(self) -> None:
        args = ["peikert", "--table1", "8", "--centers", "-", "-o", "out", "--save-g", self.write("g", "old")]
        with subprocess.Popen([command.PATH, *args], stdin=subprocess.PIPE, bufsize=0) as process:
            process.stdin.write(b"1 2 3 4 5 6 7 8\n")
            wait_for_draft(process, "g")
            process.terminate()
            process.wait()
        self.assertEqual((os.listdir(), Path("g").read_text()), (["g"], "old"))

    def test_they_are_written_if_the_reader_leaves_or_the_run_was_finished(self) -> None:
        command.run(*VECTORS, "-o", "out")
        command.run(*VECTORS, "-o", "out", "--resume", "--save-g", "first")
        args = [command.PATH, *VECTORS, "--count", "1e15", "--save-g", "second"]
        with subprocess.Popen(args, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            process.stdout.close()
        self.assertEqual((process.returncode, Path("second").read_text()), (0, Path("first").read_text()))
        self.assertEqual(len(Path("first").read_text().split()), 8)


def in_namespace(script: str, *args: str) -> subprocess.CompletedProcess[str]:
    """Runs a script whose mounts nobody else sees."""
    return subprocess.run(["unshare", "-rm", "sh", "-ec", script, "-", *args], capture_output=True, text=True)


class MountPointTest(Case):
    def setUp(self) -> None:
        super().setUp()
        os.mkdir("box")
        self.write("box/out", "")
        self.write("host", "old, and longer than what follows\n" * 9)
        try:
            in_namespace("mount --bind host box/out").check_returncode()
        except (OSError, subprocess.CalledProcessError) as error:
            raise unittest.SkipTest("this system allows no private mounts") from error

    def test_a_mounted_file_gets_the_result(self) -> None:
        read_only = "mount --bind box box; mount -o remount,bind,ro box; "
        for before, args in [("", SAMPLE), (read_only, VECTORS), ("", (*KEYGEN, *SEED))]:
            script = before + 'mount --bind host box/out; TMPDIR=. "$@" -o box/out'
            done = in_namespace(script, command.PATH, *args)
            self.assertEqual((done.returncode, Path("host").read_text()), (0, command.run(*args)), done.stderr)
            self.assertEqual((sorted(os.listdir()), os.listdir("box")), (["box", "host"], ["out"]))
        self.assertEqual(os.stat("host").st_mode & 0o777, 0o600)
        self.assertIn(REFUSAL, in_namespace(script, command.PATH, *SAMPLE).stderr)

    def test_a_mounted_file_without_room_stays_and_so_does_the_result(self) -> None:
        args = (*SAMPLE, "--count", "50000")
        script = """mkdir small; mount -t tmpfs -o size=64k none small; echo old >small/file
                    mount --bind small/file box/out; "$@" -o box/out || cat small/file"""
        done = in_namespace(script, command.PATH, *args)
        (draft,) = Path("box").glob("out.partial-*")
        self.assertEqual(done.stdout, "old\n")
        self.assertIn(f"No space left on device; what was meant for box/out is in {draft}", done.stderr)
        self.assertTrue(draft.read_text() == command.run(*args))
