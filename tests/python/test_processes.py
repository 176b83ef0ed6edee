"""Files, pickles, threads, forks and signals."""

import ast
import hashlib
import inspect
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import offcenter as oc
import pytest
from support import INTEGER_SAMPLERS, LATTICE_SAMPLERS, ROWS, command, numbers

LAZY = oc.LazyCdt(sigma=3)
# A test that hangs fails after this long. None depends on how fast anything runs.
PATIENCE = 120


def draws(sampler: Any) -> list[Any]:
    return sampler.sample(size=30, rng=oc.Rng(1)).tolist()


def test_samplers_survive_pickles_and_files(tmp_path: Path) -> None:
    samplers = [cls(s="8.1", security=100) for cls, _ in INTEGER_SAMPLERS]
    samplers += [cls(ROWS, sigma=100, r=4) for cls in (oc.PeikertSampler, oc.HybridSampler)]
    samplers += [
        oc.KleinSampler(ROWS, sigma=100),
        oc.Ziggurat(sigma=9, rectangles=8),
        oc.HardenedZiggurat(sigma=9, strict=True),
    ]
    for sampler in samplers:
        copies = [pickle.loads(pickle.dumps(sampler))]
        if isinstance(sampler, oc.Sampler):
            sampler.save(tmp_path / "saved")
            copies += [oc.load(tmp_path / "saved"), oc.loads(sampler.to_bytes(), verify=True)]
        for other in copies:
            assert (type(other), other.security, draws(other)) == (type(sampler), sampler.security, draws(sampler))


def test_keys_and_preimage_samplers_pickle() -> None:
    key = oc.NtruKey.generate(8, 257, rng=oc.Rng(1))
    sampler = oc.PreimageSampler(key, sigma=1e4, algorithm="peikert")
    things = [key, key.public_key(), key.basis]
    assert pickle.loads(pickle.dumps(things)) == things
    other = pickle.loads(pickle.dumps(sampler))
    assert (other.sample_derandomized(range(8), seed=1) == sampler.sample_derandomized(range(8), seed=1)).all()


def test_files_are_the_commands(tmp_path: Path) -> None:
    LAZY.save(tmp_path / "ours")
    assert numbers("sample --count 30 --seed 1 --from", tmp_path / "ours") == draws(LAZY)
    command("precompute sample --sigma 3 --algorithm lazy -o", tmp_path / "theirs")
    assert draws(oc.load(tmp_path / "theirs")) == draws(LAZY)
    lattice = oc.HybridSampler(ROWS, sigma=100)
    lattice.save(tmp_path / "lattice")
    assert (tmp_path / "lattice").stat().st_mode & 0o777 == 0o600
    assert numbers("peikert --count 30 --seed 1 --from", tmp_path / "lattice") == np.ravel(draws(lattice)).tolist()
    with pytest.raises(oc.ParseError):
        oc.loads(LAZY.to_bytes()[:-1])
    with pytest.raises(FileNotFoundError):
        oc.load(tmp_path / "absent")
    with pytest.raises(OSError):
        LAZY.save(tmp_path / "absent" / "file")


def test_only_verify_finds_a_false_table(tmp_path: Path) -> None:
    body = bytearray(LAZY.to_bytes()[:-32])
    table = body.index(b"cdt.cdf\0") + 48  # past the section's header
    body[table + 40 * 8] ^= 8
    false = bytes(body) + hashlib.blake2b(body, digest_size=32).digest()
    (tmp_path / "false").write_bytes(false)
    for read, source in [(oc.load, tmp_path / "false"), (oc.loads, false)]:
        assert read(source).to_bytes() == false
        with pytest.raises(oc.ParseError, match="cdt.cdf differs at entry 40"):
            read(source, verify=True)


def test_threads_that_share_a_source_take_whole_runs_of_it() -> None:
    rng = oc.Rng(1)
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda _: LAZY.sample(0.25, 400_000, rng=rng).tobytes(), range(12)))
    assert sorted(runs) == sorted(run.tobytes() for run in LAZY.sample(0.25, (12, 400_000), rng=oc.Rng(1)))


def in_child(call: Callable[[], bytes]) -> bytes:
    reader, writer = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            signal.alarm(PATIENCE)
            os.write(writer, call())
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        data = pipe.read()
    assert os.waitpid(pid, 0)[1] == 0 and data
    return data


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("seed", [None, 1, bytes(32)])
def test_a_forked_child_repeats_its_parent_only_once_it_is_placed_there(seed: Any) -> None:
    rng, lattice = oc.Rng(seed), oc.PeikertSampler(ROWS, sigma=1e9)
    LAZY.sample(rng=rng)  # leaves bytes in the buffer

    def outcome(call: Callable[[], bytes], placed: bool) -> bytes:
        if placed:
            rng.seek(rng.position, rng.vector_index)
        try:
            return call()
        except oc.InvalidArgument as error:
            return str(error).encode()

    for call in [
        lambda: LAZY.sample(size=64, rng=rng).tobytes(),
        lambda: lattice.sample(rng=rng).tobytes(),
        lambda: oc.NtruKey.generate(16, 12289, rng=rng).f.tobytes(),
    ]:
        first, second, placed = (in_child(partial(outcome, call, place)) for place in (False, False, True))
        if seed is None:
            assert len({first, second, placed, call()}) == 4
        else:
            assert b"fork" in first and placed == call()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_can_use_a_source_that_another_thread_held() -> None:
    rng, held, done = oc.Rng(1), threading.Event(), threading.Event()

    class SlowCenter:
        def __index__(self) -> int:
            held.set()
            done.wait()
            return 0

    thread = threading.Thread(target=lambda: LAZY.sample([SlowCenter()], rng=rng))
    thread.start()
    try:
        assert held.wait(PATIENCE)
        assert in_child(lambda: rng.seek(0) or rng.bytes(8)) == oc.Rng(1).bytes(8)
    finally:
        done.set()
        thread.join()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_never_repeats_its_parents_perturbation() -> None:
    sampler, seeded, unseeded = oc.PeikertSampler(ROWS, sigma=1e9), oc.Rng(1), oc.Rng()
    ahead = sampler.perturb()

    def outcome(perturb: Callable[[], oc.Perturbation]) -> bytes:
        try:
            return sampler.complete(perturb()).tobytes()
        except oc.InvalidArgument as error:
            return str(error).encode()

    def after_other_draws() -> oc.Perturbation:
        sampler.sample(rng=seeded), LAZY.sample(2**70, 3, rng=seeded), oc.NtruKey.generate(4, 257, rng=seeded)
        return sampler.perturb(rng=seeded)

    for perturb in [lambda: ahead, lambda: sampler.perturb(rng=seeded), after_other_draws]:
        assert b"fork" in in_child(partial(outcome, perturb))
    own = partial(outcome, lambda: sampler.perturb(rng=oc.Rng(1, vector_index=7)))
    assert len({in_child(own), own(), own()}) == 3
    fresh = partial(outcome, lambda: sampler.perturb(rng=unseeded))
    assert len({in_child(fresh), in_child(fresh), fresh()}) == 3
    assert len(outcome(lambda: sampler.perturb(rng=seeded))) == 32


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    ("cls", "n", "bits"), [(oc.PeikertSampler, 4096, 200), *((cls, 64, 3000) for cls in LATTICE_SAMPLERS)]
)
def test_a_child_can_draw_while_another_thread_makes_the_first_slow_draw(cls: Any, n: int, bits: int) -> None:
    twin, sampler = (cls(oc.table1(n, rng=oc.Rng(1)).basis, sigma=2**bits) for _ in range(2))

    def draw(one: Any = sampler) -> bytes:
        return hashlib.sha256(pickle.dumps(one.sample(rng=oc.Rng(1)).tolist())).digest()

    start = time.thread_time()
    expected, spent = draw(twin), time.thread_time() - start
    with ThreadPoolExecutor(1) as pool:
        clock = time.pthread_getcpuclockid(pool.submit(threading.get_ident).result())
        first = pool.submit(draw)
        # By the other thread's own clock, so that the fork falls within its draw under any load.
        while not first.done() and time.clock_gettime(clock) < spent / 15:
            time.sleep(0.0005)
        assert in_child(draw) == first.result() == expected


@pytest.mark.parametrize(
    ("sampler", "shape"),
    [(oc.HardenedZiggurat(sigma=215, strict=True), (10**8,)), (oc.PeikertSampler(ROWS, sigma=1e9), (10**7, 4))],
)
def test_other_threads_run_during_a_batch_and_ctrl_c_ends_it(sampler: Any, shape: tuple[int, ...]) -> None:
    out = np.zeros(shape, np.int64)  # its pages are not backed until they are written

    def interrupt() -> None:
        while not out.flat[:64].any():
            threading.Event().wait(0.001)
        os.kill(os.getpid(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        sampler.sample(rng=oc.Rng(1), out=out)
    signal.signal(signal.SIGINT, previous)
    assert not out.flat[-64:].any()


def python(*args: object) -> str:
    line = [sys.executable, *map(str, args)]
    return subprocess.run(line, stdout=subprocess.PIPE, text=True, check=True, timeout=PATIENCE).stdout


def test_ctrl_c_leaves_a_long_set_up_behind() -> None:
    program = """
import os, signal, numpy as np, offcenter as oc
basis = oc.Basis(np.random.default_rng(1).integers(-99, 99, (1200, 1200)))
threads = set(os.listdir("/proc/self/task"))
def interrupt(*_):
    if set(os.listdir("/proc/self/task")) - threads:
        signal.setitimer(signal.ITIMER_REAL, 0)
        raise KeyboardInterrupt
signal.signal(signal.SIGALRM, interrupt)
signal.setitimer(signal.ITIMER_REAL, 0.2, 0.01)
try:
    oc.PeikertSampler(basis, sigma=1e9)
except KeyboardInterrupt:
    print("interrupted", oc.LazyCdt(sigma=3).security)
"""
    assert python("-c", program) == "interrupted 128\n"


def test_python_exits_cleanly_while_a_daemon_thread_draws() -> None:
    program = """
import threading, time, offcenter as oc
sampler = oc.LazyCdt(sigma=3)
def draw():
    while True:
        sampler.sample(size=10**5)
threading.Thread(target=draw, daemon=True).start()
time.sleep(0.1)
print("done")
"""
    assert python("-c", program) == "done\n"


def test_running_out_of_memory_is_an_exception() -> None:
    program = """
import resource, offcenter as oc
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**25,) * 2)
try:
    ideal = oc.table1(2**18)
    oc.PeikertSampler(ideal.basis, sigma=ideal.sigma)
except MemoryError:
    print("refused", oc.Basis.ideal([3, 1]).combine([0, 1]))
"""
    assert python("-c", program) == "refused [-1  3]\n"


def test_everything_public_is_documented_and_typed() -> None:
    things = [getattr(oc, name) for name in oc.__all__ if callable(getattr(oc, name))]
    for cls in [thing for thing in things if inspect.isclass(thing)]:
        things += [getattr(cls, name) for name in vars(cls) if not name.startswith("_") and name != "algorithm"]
    assert [thing for thing in things if not thing.__doc__] == []
    assert {"py.typed", "_core.pyi"} <= set(os.listdir(Path(oc.__file__).parent))


def test_the_stub_names_what_the_extension_has() -> None:
    def public(thing: object) -> set[str]:
        return {name for name, value in vars(thing).items() if callable(value) and not name.startswith("_")}

    stub = ast.parse(Path(oc.__file__).with_name("_core.pyi").read_text())
    nodes = [node for node in stub.body if isinstance(node, (ast.ClassDef, ast.FunctionDef))]
    assert {node.name for node in nodes} == public(oc._core)
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            methods = {member.name for member in node.body if isinstance(member, ast.FunctionDef)}
            assert methods - {"__init__"} == public(getattr(oc._core, node.name)), node.name
