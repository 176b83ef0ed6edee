"""Walks the catalogue: the command, C and Python take the same options, refuse the same, and describe alike."""

import ctypes
import re
import subprocess
import sys
from ctypes import byref, c_char_p, c_size_t, c_void_p
from functools import cache
from pathlib import Path

import offcenter as oc
import pytest

COMMAND = Path(sys.executable).with_name("offcenter")
VALUES = dict(security=64, sampler="klein", rounding="taylor", smoothing="2^-40", r=4, memory=9000, center_bits=9)
VALUES |= dict(bottom_sigma=900, bottom_s=2000, rectangles=8)
BASIS = [[7, 1], [-2, 9]]


class Number(ctypes.Structure):
    _fields_ = (("kind", ctypes.c_int), ("value", ctypes.c_double), ("pointer", c_void_p))


class Width(ctypes.Structure):
    _fields_ = (("is_s", ctypes.c_int), ("number", Number))


class Setting(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("value", Number))


def attempt(*words):
    return subprocess.run([COMMAND, *map(str, words)], capture_output=True, text=True, stdin=subprocess.DEVNULL)


def listed(refusal):
    return re.split(", | or ", re.search(r"(?:must be|is) (.*), got", refusal)[1])


@cache
def c():
    library = ctypes.CDLL(str(Path(sys.prefix).parent / "prefix/lib/liboffcenter_c.so"))
    library.offcenter_text.restype, library.offcenter_sigma.restype = Number, Width
    library.offcenter_message.restype = c_char_p
    return library


@cache
def kept(value):
    """Bytes that outlive the numbers which borrow them."""
    return str(value).encode()


def in_c(domain, name, sigma, options, key):
    sampler, other, text = c_void_p(), c_void_p(), c_char_p()
    settings = (Setting * (len(options) + 1))(*((kept(n), c().offcenter_text(kept(v))) for n, v in options.items()))
    width = c().offcenter_sigma(c().offcenter_text(kept(sigma)))
    if domain == "sampler":
        status = c().offcenter_sampler_new(byref(sampler), kept(name), width, settings)
    elif domain == "lattice":
        entries = (ctypes.c_int64 * 4)(*BASIS[0], *BASIS[1])
        assert c().offcenter_basis_new(byref(other), c_size_t(2), c_size_t(1), entries) == 0
        status = c().offcenter_lattice_new(byref(sampler), kept(name), other, width, settings)
    else:
        assert c().offcenter_trapdoor_key_load(byref(other), bytes(key)) == 0
        status = c().offcenter_trapdoor_new(byref(sampler), other, byref(width), settings)
    if status != 0:
        return None
    assert getattr(c(), f"offcenter_{domain}_describe")(byref(text), sampler) == 0
    return text.value.decode()


def in_python(domain, name, sigma, options, key):
    (cls,) = (one for one in vars(oc).values() if isinstance(one, type) and vars(one).get("algorithm") == name)
    given = {"sampler": [], "lattice": [BASIS], "trapdoor": [key and oc.load_key(key)]}[domain]
    try:
        return cls(*given, sigma=sigma, **options).describe()
    except oc.InvalidArgument:
        return None


def in_command(domain, name, sigma, options, key, basis):
    start = {
        "sampler": ["sample", "--algorithm", name],
        "lattice": ["peikert", "--algorithm", name, "--basis", basis],
        "trapdoor": ["preimage", "--key", key],
    }[domain]
    flags = [word for option, value in options.items() for word in flag(option, value)]
    done = attempt(*start, "--sigma", sigma, "--describe", *flags)
    assert done.returncode in (0, 2), done.stderr
    return done.stdout if done.returncode == 0 else None


def flag(option, value):
    name = "--" + option.replace("_", "-")
    return [name] if is_switch(option) else [name, value]


@cache
def is_switch(option):
    helps = attempt("sample", "--help").stdout + attempt("peikert", "--help").stdout
    return bool(re.search(rf"(?m)^ +--{option.replace('_', '-')}(\{{\w+\}})?(  |$)", helps))


def all_options():
    assert in_c("sampler", "lazy", 3, {"?": 1}, None) is None
    return {name: 1 if is_switch(name) else VALUES.get(name, 2) for name in listed(c().offcenter_message().decode())}


def entries():
    for domain, command in (("sampler", "sample"), ("lattice", "peikert")):
        yield from ((domain, name) for name in listed(attempt(command, "--sigma", 9, "--algorithm", "?").stderr))
    yield from (("trapdoor", cls.algorithm) for cls in oc.TrapdoorSampler.__subclasses__())


@pytest.mark.parametrize(("domain", "name"), list(entries()))
def test_all_fronts_take_and_refuse_the_same(domain, name, tmp_path):
    basis, key = tmp_path / "basis", None
    basis.write_text(str(BASIS))
    if domain == "trapdoor":
        key = tmp_path / "key"
        (oc.NtruKey if name == "ntru" else oc.GadgetKey).generate(4, 257, rng=oc.Rng(1)).save(key)
    sigma, options = 3 if domain == "sampler" else 5000, all_options()
    if domain != "trapdoor":
        del options["sampler"]  # there the command's --sampler is its --algorithm
    # Each alone, and each beside one that others depend on.
    leads = [{}] + [{lead: options[lead]} for lead in ("constant_time", "rounding", "sampler") if lead in options]
    taken = 0
    for lead in leads:
        if in_c(domain, name, sigma, lead, key) is None:
            continue
        for chosen in [lead, *({**lead, option: value} for option, value in options.items())]:
            problem = domain, name, sigma, chosen, key
            described = in_c(*problem)
            assert described == in_python(*problem) == in_command(*problem, basis), chosen
            taken += described is not None
    assert 2 <= taken < len(leads) * len(options)
