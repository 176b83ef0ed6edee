"""Formats, files, pipes, and runs that fail or are killed."""

import json
import os
import pty
import re
import resource
import select
import signal
import subprocess
import time
import unittest
from pathlib import Path

import command
from case import KEY, SEED, Case, from_npy, integers, npy

SAMPLE = ("sample", *SEED, "--sigma", "3")
ENDLESS = ("--count", "1e15")
VECTORS = ("peikert", *SEED, "--table1", "8", "--count", "60")
STRANGER = 54321  # a user and a group that nobody has
as_root = unittest.skipUnless(os.geteuid() == 0, "only root can give a file away")


class OutputTest(Case):
    def limited(self, size: int, *args: str) -> subprocess.CompletedProcess[str]:
        """Runs as if the disk were full after `size` bytes."""

        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

        return subprocess.run([command.PATH, *args], preexec_fn=limit, capture_output=True, text=True)

    def assert_only_file(self, name: str, content: str) -> None:
        self.assertEqual((os.listdir(), Path(name).read_text()), ([name], content))

    def leave_draft(self, *args: str) -> Path:
        self.assertEqual(self.limited(701, *args, "-o", "out", "--resume").returncode, 1)
        (draft,) = Path().glob("out.partial-*")
        return draft

    def with_closed(self, streams: tuple[int, ...], *args: str) -> subprocess.CompletedProcess[str]:
        def close() -> None:
            for stream in streams:
                os.close(stream)

        return subprocess.run([command.PATH, *args], preexec_fn=close, capture_output=True, text=True)

    def test_npy_holds_what_the_text_does(self) -> None:
        key = self.write("key", json.dumps(KEY))
        for args, shape in [
            ([*SAMPLE, "--count", "70000"], (70000,)),
            ([*SAMPLE, "--count", "0"], (0,)),
            (["sample", *SEED, "--sigma", "2^55", "--count", "3"], (3,)),
            ([*SAMPLE, "--centers", self.write("centers", "0.3\n" * 40000)], (40000,)),
            (["peikert", *SEED, "--table1", "256", "--count", "300"], (300, 256)),
            (["peikert", *SEED, "--table1", "8", "--count", "5", "--shard", "1/2"], (3, 8)),
            (["preimage", *SEED, "--key", key, "--targets", self.write("u", "1 2 3 4\n" * 3), "--s", "1e3"], (3, 8)),
        ]:
            with self.subTest(args):
                piped = self.binary(*args, "--format", "npy")
                self.assertTrue(from_npy(piped) == (shape, integers(command.run(*args))))
                command.run(*args, "--format", "npy", "-o", "out")
                self.assertTrue(Path("out").read_bytes() == piped)

    def test_a_temporary_file_keeps_integers_of_each_size(self) -> None:
        """At this width a draw is its center. Each edge has a run of 2048 to itself."""
        edges = [sign * 2**bits + step for bits in (15, 31, 40) for sign in (1, -1) for step in (-1, 0)]
        centers = [value for edge in edges * 3 for value in [*range(-1024, 1023), edge]] + [-5]
        args = ["sample", *SEED, "--sigma", "0.1", "--centers", self.write("centers", "\n".join(map(str, centers)))]
        self.assertTrue(from_npy(self.binary(*args, "--format", "npy")) == ((len(centers),), centers))

    def test_an_array_of_targets_needs_no_temporary_file(self) -> None:
        args = [command.PATH, "preimage", *SEED, "--key", self.write("key", json.dumps(KEY)), "--s", "1e3"]
        args += ["--format", "npy", "--targets", "-"]
        piped = subprocess.run(
            args, input=npy(range(12), (3, 4)), capture_output=True, env={**os.environ, "TMPDIR": "missing"}
        )
        text = subprocess.run(args, input=b"0.0 1 2 3\n4 5 6 7\n8 9 10 11", capture_output=True, check=True)
        self.assertEqual(piped.stdout, text.stdout, piped.stderr)

    def test_a_late_refusal_keeps_the_old_file(self) -> None:
        self.write("out", "old")
        self.assert_refused([*SAMPLE, "--centers", "-", "-o", "out"], ":50001:", stdin="1\n" * 50000 + "?")
        self.assert_only_file("out", "old")

    def test_a_failed_write_keeps_the_old_file(self) -> None:
        self.write("out", "old")
        for args in [(*SAMPLE, *ENDLESS), ("peikert", *SEED, "--table1", "8", *ENDLESS), ("keygen", "--n=8", "--q=97")]:
            done = self.limited(20, *args, "-o", "out")
            self.assertEqual((done.returncode, done.stderr), (1, "offcenter: cannot write out: File too large\n"))
            self.assert_only_file("out", "old")

    def test_other_failed_writes(self) -> None:
        self.assert_refused([*SAMPLE, "-o", "missing/out"], "cannot write missing/out", status=1)
        self.assert_refused([*SAMPLE, "-o", "."], "cannot write .", status=1)
        with open("/dev/full", "w") as full:
            done = subprocess.run([command.PATH, *SAMPLE], stdout=full, stderr=subprocess.PIPE, text=True)
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot write standard output", done.stderr)

    def test_links_modes_and_pipes_stay(self) -> None:
        expected = command.run(*SAMPLE)
        os.chmod(self.write("out", "old"), 0o640)
        os.symlink("out", "link")
        command.run(*SAMPLE, "-o", "link")
        self.assertEqual((os.readlink("link"), Path("out").read_text()), ("out", expected))
        self.assertEqual(os.stat("out").st_mode & 0o777, 0o640)

        with open("out", "a") as log:
            subprocess.run([command.PATH, *SAMPLE, "-o", "/dev/stdout"], stdout=log, check=True)
        self.assertEqual(Path("out").read_text(), 2 * expected)

        os.mkfifo("pipe")
        with subprocess.Popen([command.PATH, *SAMPLE, "-o", "pipe"]):
            self.assertEqual(Path("pipe").read_text(), expected)
        self.assertTrue(Path("pipe").is_fifo())

    def test_a_pipe_that_takes_part_of_a_write_gets_the_rest(self) -> None:
        args = ("peikert", *SEED, "--table1", "256", "--count", "300", "--format", "npy")
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        with subprocess.Popen([command.PATH, *args], stdout=writer), open(reader, "rb") as pipe:
            os.close(writer)
            self.assertTrue(pipe.read() == self.binary(*args))

    def test_a_closed_pipe_ends_quietly(self) -> None:
        for args in [SAMPLE, ("peikert", "--table1", "8")]:
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            with subprocess.Popen([command.PATH, *args, *ENDLESS, "--threads", "3"], **pipes) as process:
                process.stdout.readline()
                process.stdout.close()
                self.assertEqual((process.stderr.read(), process.wait()), (b"", 0))

    def test_progress_shows_on_a_terminal_and_an_interrupt_leaves_nothing(self) -> None:
        self.write("out", "old")
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        args = [command.PATH, "sample", "--sigma", "3", "--centers", "-", "-o", "out"]
        with subprocess.Popen(args, stdin=subprocess.PIPE, stderr=theirs, bufsize=0) as process:
            os.close(theirs)
            while not select.select([ours], [], [], 0.1)[0]:
                process.stdin.write(b"0.5\n")
            self.assertRegex(os.read(ours, 200), rb"\r\d+ done in \d+ s")
            process.terminate()
            self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assert_only_file("out", "old")

    def test_progress_gives_the_time_left_when_the_count_is_known(self) -> None:
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        with subprocess.Popen([command.PATH, *SAMPLE, *ENDLESS], stdout=subprocess.PIPE, stderr=theirs) as process:
            os.close(theirs)
            while not select.select([ours], [], [], 0.1)[0]:
                process.stdout.read(1 << 18)
            self.assertRegex(os.read(ours, 200), rb"\r\[\.+\] 0%, \d+ days left")

    def test_a_stopped_run_resumes_to_the_same_bytes(self) -> None:
        peikert = ["peikert", *SEED, "--table1", "8", "--count", "60", "--shard", "1/2"]
        targets = self.write("targets", "".join(f"{i % 17} {i // 17} 3 4\n" for i in range(30)))
        preimage = ["preimage", *SEED, "--key", self.write("key", json.dumps(KEY)), "--targets", targets, "--s", "1e4"]
        for args in [peikert, preimage, [*peikert, "--format", "npy"], [*preimage, "--format", "npy"]]:
            with self.subTest(args):
                self.assertEqual(self.limited(701, *args, "-o", "out", "--resume").returncode, 1)
                other = command.attempt(*args, "-o", "out", "--resume", "--security", "99")
                self.assertIn("nothing of this run", other.stderr)
                self.assertRegex(command.attempt(*args, "-o", "out", "--resume").stderr, r"resuming after [1-9]")
                self.assertEqual(Path("out").read_bytes(), self.binary(*args))
                self.assertEqual(sorted(os.listdir()), ["key", "out", "targets"])

    def test_a_killed_run_leaves_its_draft_and_the_old_file(self) -> None:
        args = ["peikert", *SEED, "--table1", "8", *ENDLESS, "--threads", "1", "-o", self.write("out", "old")]
        with subprocess.Popen([command.PATH, *args]) as process:
            try:
                while process.poll() is None and not any(path.stat().st_size for path in Path().glob("out.*")):
                    time.sleep(0.01)
                self.assert_refused(args, "still writing", status=1)
            finally:
                process.kill()
        self.assertRegex(self.limited(1, *args, "--resume").stderr, r"resuming after [1-9]")
        self.assertEqual(Path("out").read_text(), "old")

    def test_no_file_takes_the_place_of_a_closed_stream(self) -> None:
        keygen = ("keygen", "--n", "4", "--q", "257", "--seed", "1")  # which warns about its seed
        for streams in [(2,), (0, 2), (0, 1, 2)]:
            for args in [keygen, (*VECTORS, "--format", "text")]:
                self.assertEqual(self.with_closed(streams, *args, "-o", "out.npy", "--force").returncode, 0)
                self.assert_only_file("out.npy", command.run(*args))
        done = self.with_closed((1,), *keygen, "--public-key", "public")
        self.assertEqual(done.stderr, "offcenter: cannot write standard output: Bad file descriptor\n")
        self.assertEqual((done.returncode, os.listdir()), (1, ["out.npy"]))
        done = self.with_closed((0,), *SAMPLE, "--centers", "-", "-o", "other")
        self.assertEqual(done.stderr, "offcenter: cannot read standard input: Bad file descriptor\n")

    def test_a_new_file_has_the_usual_mode(self) -> None:
        self.addCleanup(os.umask, os.umask(0o027))
        for name, args in [("samples", SAMPLE), ("vectors", VECTORS)]:
            command.run(*args, "-o", name)
            self.assertEqual(os.stat(name).st_mode & 0o777, 0o640)

    @as_root
    def test_a_replaced_file_keeps_its_owner_and_group(self) -> None:
        keygen = ("keygen", "--n=8", "--q=97")
        for args, folder_mode, owner, mode in [
            (SAMPLE, 0o700, STRANGER, 0o664),
            (VECTORS, 0o700, STRANGER, 0o664),
            (keygen, 0o700, STRANGER, 0o600),
            (keygen, 0o1777, 0, 0o600),  # anyone may have put the old file there
        ]:
            os.chmod(".", folder_mode)
            os.chown(self.write("out", "old"), STRANGER, STRANGER)
            os.chmod("out", 0o664)
            command.run(*args, "-o", "out")
            status = os.stat("out")
            self.assertEqual((status.st_uid, status.st_gid, status.st_mode & 0o777), (owner, STRANGER, mode))

    def assert_draft_is_left_alone(self, draft: Path) -> None:
        before = draft.read_bytes()
        for resume in [("--resume",), ()]:
            self.assertIn("not a draft of yours", command.attempt(*VECTORS, "-o", "out", *resume).stderr)
            self.assertEqual(Path("out").read_text(), command.run(*VECTORS))
            self.assertEqual((draft.read_bytes(), os.stat("out").st_uid), (before, os.geteuid()))
            os.remove("out")

    @as_root
    def test_another_users_draft_is_left_alone(self) -> None:
        draft = self.leave_draft(*VECTORS)
        draft.write_text("1 2 3 4 5 6 7 8\n")
        os.chown(draft, STRANGER, STRANGER)
        self.assert_draft_is_left_alone(draft)

    def test_a_link_is_no_draft(self) -> None:
        draft = self.leave_draft(*VECTORS)
        for link in [os.symlink, os.link]:
            draft.unlink()
            link(self.write("other", "1 2 3 4 5 6 7 8\n"), draft)
            self.assert_draft_is_left_alone(draft)

    def test_a_rerun_says_that_there_is_a_draft_and_keeps_it_until_it_ends(self) -> None:
        for args in [VECTORS, (*VECTORS, "--format", "npy")]:
            draft = self.leave_draft(*args)
            before = draft.read_bytes()
            self.assertRegex(self.limited(200, *args, "-o", "out").stderr, r"holds [1-9]\d* results.*--resume")
            self.assertEqual(draft.read_bytes(), before)
            draft.write_bytes(b"spoilt\n" * 9999)
            command.run(*args, "-o", "out")
            self.assertEqual((os.listdir(), Path("out").read_bytes()), (["out"], self.binary(*args)))

    def test_a_finished_file_is_not_made_again(self) -> None:
        targets = self.write("targets", "1 2 3 4\n5 6 7 8\n9 9 9 9\n")
        preimage = ["preimage", *SEED, "--key", self.write("key", json.dumps(KEY)), "--targets", targets, "--s", "1e4"]

        def resume(*args: str) -> bool:
            """Whether the file was made anew."""
            inode = os.stat("out").st_ino
            done = command.attempt(*args, "-o", "out", "--resume")
            self.assertEqual((done.returncode, Path("out").read_bytes()), (0, self.binary(*args)))
            self.assertEqual((list(Path().glob("out.*"))), [])
            self.assertEqual("finished already" in done.stderr, os.stat("out").st_ino == inode)
            return os.stat("out").st_ino != inode

        self.write("out", "old")
        for args in [(*VECTORS, "--shard", "1/2"), (*VECTORS, "--format", "npy"), preimage]:
            self.assertEqual([resume(*args), resume(*args)], [True, False])
            self.write("out", Path("out").read_bytes()[::-1])
            os.utime("out", (1, 1))
            self.assertTrue(resume(*args))
        self.write("targets", "1 2 3 4\n5 6 7 0\n9 9 9 9\n")
        self.assertTrue(resume(*preimage))

    def test_a_draft_is_named_by_values_and_not_by_their_spelling(self) -> None:
        self.leave_draft(*VECTORS)
        same = ["peikert", "--seed", "0x" + SEED[1].upper(), "--table1", "2^3", "--count", "6e1", "--shard", "0/1"]
        self.assertIn("resuming after", command.attempt(*same, "--format", "text", "-o", "out", "--resume").stderr)
        self.assert_only_file("out", command.run(*VECTORS))

    def test_only_what_is_whole_in_a_draft_is_resumed(self) -> None:
        def spoil(path: Path, start: float, end: float, byte: bytes) -> None:
            data = path.read_bytes()
            first, last = int(len(data) * start), int(len(data) * end)
            path.write_bytes(data[:first] + byte * (last - first) + data[last:])

        for form in ["text", "npy"]:
            args = (*VECTORS[:-1], "12000", "--format", form)
            whole = self.binary(*args)
            # Each names the share of the run that lies before the damage.
            for name, sound, damage in [
                ("zeroed tail", 0.6, lambda draft, log: spoil(draft, 0.75, 1, b"\0")),
                ("hole", 0.4, lambda draft, log: spoil(draft, 0.5, 0.51, b"\0")),
                ("stale block", 0.4, lambda draft, log: spoil(draft, 0.5, 0.501, b"7")),
                ("short draft", 0.4, lambda draft, log: os.truncate(draft, draft.stat().st_size // 2)),
                ("zeroed start", 0, lambda draft, log: spoil(draft, 0, 0.01, b"\0")),
                ("zeroed log", 0.45, lambda draft, log: spoil(log, 0.5, 1, b"\0")),
                ("stale log", 0.45, lambda draft, log: spoil(log, 0.5, 1, b"\xff")),
                ("no log", 0, lambda draft, log: log.unlink()),
            ]:
                with self.subTest(form=form, damage=name):
                    self.assertEqual(self.limited(len(whole) * 8 // 10, *args, "-o", "out", "--resume").returncode, 1)
                    damage(*Path().glob("out.partial-*"), *Path().glob(".out.*"))
                    found = re.search(r"after (\d+)", command.attempt(*args, "-o", "out", "--resume").stderr)
                    self.assertTrue(sound - 0.15 < (int(found[1]) if found else 0) / 12000 <= sound, found)
                    self.assertTrue((os.listdir(), Path("out").read_bytes()) == (["out"], whole))
                Path("out").unlink(missing_ok=True)

    def test_long_vectors_resume_from_inside_a_piece(self) -> None:
        args = ("peikert", *SEED, "--table1", "256", "--count", "300", "--format", "npy", "--threads", "1")
        self.assertEqual(self.limited(128 + 2048 * 200 + 9, *args, "-o", "out", "--resume").returncode, 1)
        self.assertIn("resuming after 200 ", command.attempt(*args, "-o", "out", "--resume").stderr)
        self.assertTrue(Path("out").read_bytes() == self.binary(*args))

    def test_the_header_of_a_resumed_array_is_written_anew(self) -> None:
        args = (*VECTORS, "--format", "npy")
        with self.leave_draft(*args).open("r+b") as draft:
            draft.write(bytes(128))
        self.assertIn("resuming after", command.attempt(*args, "-o", "out", "--resume").stderr)
        self.assertEqual(Path("out").read_bytes(), self.binary(*args))

    def test_an_interrupt_names_the_draft_that_it_leaves(self) -> None:
        args = ["peikert", *SEED, "--table1", "8", *ENDLESS, "--threads", "1", "-o", "out"]

        def heed() -> None:
            signal.signal(signal.SIGINT, signal.SIG_DFL)

        with subprocess.Popen([command.PATH, *args], stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
            while process.poll() is None and not any(path.stat().st_size for path in Path().glob(".out.*")):
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
            message = process.communicate()[1]
        (draft,) = Path().glob("out.*")
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertRegex(message, rf"\Aoffcenter: stopped; .* {draft}: .* --resume .*\n\Z")
        self.assertRegex(self.limited(1, *args, "--resume").stderr, r"resuming after [1-9]")

    def test_a_name_in_npy_gets_an_array(self) -> None:
        for args in [SAMPLE, VECTORS, ("quantile", self.write("queries", "3 1/2 8\n"))]:
            self.assertEqual(command.attempt(*args, "-o", "out.npy").stderr, "")
            self.assertEqual(Path("out.npy").read_bytes(), self.binary(*args, "--format", "npy"))
            self.assertEqual(command.attempt(*args, "-o", "out.npy", "--format", "text").stderr, "")
            self.assertEqual(Path("out.npy").read_text(), command.run(*args))

    def test_a_seed_file_may_be_wrapped_as_by_xxd(self) -> None:
        digits = "0123456789abcdef" * 4
        args = ("sample", "--sigma", "1e9", "--count", "4")
        for end in ["\n", "\r\n"]:
            self.write("seed", digits[:60] + end + digits[60:] + end)
            self.assertEqual(command.run(*args, "--seed-file", "seed"), command.run(*args, "--seed", digits))
        for text, cause in [
            (digits[:32] + "\n" + digits[32:], "a line break at character 33"),
            (digits[:60] + " " + digits[60:], "a space at character 61"),
            (f"{digits[:60]}\n{digits[:60]}\n{digits[:8]}\n", "got 128 characters"),
        ]:
            self.assert_refused([*args, "--seed-file", self.write("seed", text)], cause)

    def test_preimages_are_for_their_owner_alone(self) -> None:
        self.addCleanup(os.umask, os.umask(0o022))
        args = ["preimage", "--key", self.write("key", json.dumps(KEY)), "--targets", self.write("u", "1 2 3 4")]
        command.run(*args, "-o", "unseeded")
        command.run(*args, "-o", self.write("replaced", "old"))
        with open("redirected", "w") as file:
            subprocess.run([command.PATH, *args], stdout=file, stderr=subprocess.DEVNULL, check=True)
        for name in ["unseeded", "replaced", "redirected"]:
            self.assertEqual(os.stat(name).st_mode & 0o777, 0o600, name)

    def test_an_output_that_cannot_be_written_is_refused_before_any_input_is_read(self) -> None:
        for args in [
            ["peikert", "--sigma", "9", "--g", "missing"],
            ["precompute", "peikert", "--sigma", "9", "--g", "missing"],
            ["preimage", "--key", "missing", "--targets", "-"],
            ["sample", "--from", "missing"],
        ]:
            self.assert_refused([*args, "-o", "nowhere/out"], "cannot write nowhere/out", status=1)

    def test_running_out_of_memory_is_a_failure_with_one_line(self) -> None:
        def limited(*args: str) -> subprocess.CompletedProcess[str]:
            def limit() -> None:
                resource.setrlimit(resource.RLIMIT_AS, (90000 << 10, 90000 << 10))

            return subprocess.run([command.PATH, *args], preexec_fn=limit, capture_output=True, text=True)

        if limited("--version").returncode != 0:
            self.skipTest("this build needs more address space just to start, as under a sanitizer")
        done = limited("peikert", "--table1", "262144", "-o", self.write("out", "old"))
        self.assertEqual((done.returncode, done.stdout, done.stderr), (1, "", "offcenter: out of memory\n"))
        self.assert_only_file("out", "old")
