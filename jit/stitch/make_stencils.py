#!/usr/bin/env python3
"""Compiles stencils/stencils.c and writes its functions out as the tables that stencil.h declares.

Usage: make_stencils.py SOURCE OUTPUT DEPFILE COMPILER [ARGUMENT...]
"""
import re
import struct
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HOLES = {"hole_x": "HOLE_X", "hole_y": "HOLE_Y", "hole_z": "HOLE_Z", "hole_z_handler": "HOLE_Z",
         "hole_jump": "HOLE_JUMP", "hole_slow": "HOLE_SLOW"}

# These cover the assembly of both CPUs. AArch64's tbz and tbnz are left alone, as they reach only 32 KB.
JUMP = re.compile(r"\t(?:jmp|b)\t([.\w]+)$")
BRANCH = re.compile(r"(\t(?:j[a-z]+|b|b\.?(?:eq|ne|c[cs]|h[is]|l[ost]|le|g[et]|mi|pl|v[cs])|cbn?z)"
                    r"\t(?:\w+, )?)([.\w]+)$")
CALL = re.compile(r"\t(?:call|bl)\t(?:hole|op)_")
LEAVES = re.compile(r"\t(?:jmp|b|br|ret|return_to)(?:\s|$)")
LABEL = re.compile(r"(\.L\d+):$")


def straighten(name: str, lines: list[str]) -> list[str]:
    """Branches go straight to where a tail call would take them, and the jump to the next stencil is left out."""
    if any(CALL.match(line) for line in lines):
        sys.exit(f"{name} has lost a tail call")
    end = f".Lend_{name}"
    lines = [re.sub(r"\bhole_next\w*", end, line) for line in lines]
    lines = ["\treturn_to" if (jump := JUMP.match(line)) and jump[1] == "op_return_to" else line for line in lines]
    forwarded = {}
    for i, line in enumerate(lines):
        if label := LABEL.match(line):
            first = next((other for other in lines[i:] if not other.endswith(":")), "")
            # AArch64's conditional branches reach 1 MB: all of a piece of stitched code, but no handler.
            if (jump := JUMP.match(first)) and (first.startswith("\tjmp") or not jump[1].startswith("op_")):
                forwarded[label[1]] = jump[1]
    lines = [branch[1] + forwarded.get(branch[2], branch[2]) if (branch := BRANCH.match(line)) else line
             for line in lines]
    used = set(re.findall(r"\.L\d+\b(?!:)", "\n".join(lines)))
    kept, is_reached = [], True
    for line in lines:
        label = LABEL.match(line)
        is_reached |= bool(label and label[1] in used)
        if is_reached:
            kept.append(line)
            is_reached = not LEAVES.match(line)
    if kept and (jump := JUMP.match(kept[-1])) and jump[1] == end:
        kept.pop()
    return [*kept, f"{end}:"]


def rewrite(assembly: str) -> str:
    def replace(function: re.Match[str]) -> str:
        lines = [line for line in function[2].splitlines() if not re.match(r"\s*(#|//|\.p2align|$)", line)]
        return "\n".join([f"{function[1]}:", *straighten(function[1], lines), function[3]])

    return re.sub(r"^(stencil_\w+):\n(.*?)(\t\.size\t)", replace, assembly, flags=re.M | re.S)


@dataclass
class Section:
    data: bytes
    link: int
    relocations: list[tuple[int, int, int, int]]  # offset, type, symbol, addend


@dataclass
class Symbol:
    name: str
    section: int
    value: int
    size: int


def read_object(data: bytes) -> tuple[list[Section], list[Symbol]]:
    symbol_table, with_addends = 2, 4
    (start,), (count,) = struct.unpack_from("<Q", data, 0x28), struct.unpack_from("<H", data, 0x3C)
    headers = list(struct.iter_unpack("<4xI16xQQII16x", data[start:start + 64 * count]))
    sections = [Section(data[offset:offset + size], link, []) for _, offset, size, link, _ in headers]
    symbols = []
    for (kind, _, _, link, target), section in zip(headers, sections):
        if kind == with_addends:
            sections[target].relocations = list(struct.iter_unpack("<QIIq", section.data))
        elif kind == symbol_table:
            names = sections[link].data
            symbols = [Symbol(names[name:names.index(0, name)].decode(), *rest)
                       for name, *rest in struct.iter_unpack("<I2xHQQ", section.data)]
    return sections, symbols


def numbers(data: bytes) -> str:
    return ",\n".join(",".join(map(str, data[i:i + 32])) for i in range(0, len(data), 32))


def tables(sections: list[Section], symbols: list[Symbol]) -> str:
    """A stencil may also refer to symbols of libkiln-low.so, and to constants, which go there too."""
    keys = {symbol.name.removeprefix("key_"): symbol.value for symbol in symbols if symbol.name.startswith("key_")}
    functions = sorted((keys[symbol.name.removeprefix("stencil_")], symbol.name, symbol.section, symbol.size)
                       for symbol in symbols if symbol.name.startswith("stencil_"))
    declarations: dict[str, str] = {}
    code, rows = b"", []
    relocations: list[str] = []

    def hole_for(symbol: Symbol) -> str:
        if symbol.name in HOLES:
            return HOLES[symbol.name]
        name = f"constants_{symbol.section}" if symbol.section else f"symbol_{symbol.name}"
        if symbol.section and sections[symbol.section].relocations:
            sys.exit(f"a stencil refers to {symbol.name or 'a section'}, which is not a plain constant")
        declarations.setdefault(
            name, f"static _Alignas(16) const uint8_t {name}[] = {{{numbers(sections[symbol.section].data)}}};"
            if symbol.section else f'extern char {name}[] __asm__("{symbol.name}");')
        return f"HOLE_SYMBOLS + {list(declarations).index(name)}"

    for key, name, section, size in functions:
        own = [(offset, kind, addend + symbols[symbol].value, hole_for(symbols[symbol]))
               for offset, kind, symbol, addend in sections[section].relocations]
        may_go_slow = any(hole == "HOLE_SLOW" for *_, hole in own)
        rows.append(f"{{{key}, {len(code)}, {size}, {len(relocations)}, {len(own)}, {may_go_slow:d}}}, /* {name} */")
        relocations += ["{%d, %d, %d, %s}," % relocation for relocation in own]
        code += sections[section].data[:size]
    return "\n".join([
        '#include "jit/stitch/stencil.h"', *declarations.values(),
        f"const void *const stencil_symbols[] = {{{', '.join(declarations)}}};",
        "const Stencil stencils[] = {", *rows, "};",
        f"const uint32_t stencil_count = {len(rows)};",
        "const StencilRelocation stencil_relocations[] = {", *relocations, "};",
        f"const uint8_t stencil_bytes[] = {{{numbers(code)}}};", ""])


def main(source: str, output: str, depfile: str, *compiler: str) -> None:
    assembly, object_file = Path(output).with_suffix(".s"), Path(output).with_suffix(".o")
    if subprocess.run([*compiler, "-S", "-MD", "-MF", depfile, "-MT", output, source, "-o", assembly]).returncode:
        sys.exit(1)
    assembly.write_text(rewrite(assembly.read_text()))
    subprocess.run([*compiler, "-c", assembly, "-o", object_file], check=True)
    Path(output).write_text(tables(*read_object(object_file.read_bytes())))


if __name__ == "__main__":
    main(*sys.argv[1:])
