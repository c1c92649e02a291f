"""Asks libclang about one file at a time. No other module may touch the bindings."""

import os
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path

from clang import cindex
from clang.cindex import Cursor, TranslationUnit

from units import Unit

# Kinds go by name, since each version of the bindings has its own list of them.
CATEGORIES = {
    "CLASS_DECL": "type",
    "CLASS_TEMPLATE": "type",
    "CONSTRUCTOR": "constructor",
    "CXX_METHOD": "method",
    "ENUM_CONSTANT_DECL": "enumerator",
    "ENUM_DECL": "type",
    "FIELD_DECL": "field",
    "FUNCTION_DECL": "function",
    "MACRO_DEFINITION": "macro",
    "PARM_DECL": "local",
    "STRUCT_DECL": "type",
    "TYPEDEF_DECL": "type",
    "TYPE_ALIAS_DECL": "type",
    "UNION_DECL": "type",
    "VAR_DECL": "variable",
}
# Some versions expose `extern "C" {` only as an unexposed declaration.
NAMESPACE_KINDS = {"TRANSLATION_UNIT", "NAMESPACE", "LINKAGE_SPEC", "UNEXPOSED_DECL"}
CLASS_KINDS = {"CLASS_DECL", "CLASS_TEMPLATE", "STRUCT_DECL", "UNION_DECL"}
HEADERS_PER_FILE = 3
# What one file can declare and another define.
LINKED_KINDS = {"CONSTRUCTOR", "CXX_METHOD", "FUNCTION_DECL", "VAR_DECL"}


@dataclass(frozen=True, order=True)
class Line:
    path: str  # from the tree's root
    number: int

    def __str__(self) -> str:
        return f"{self.path}:{self.number}"


@dataclass(frozen=True)
class Elsewhere:
    """A definition that the using file does not see."""

    usr: str  # Clang's name for the symbol, the same in every file
    spelling: str  # `name`, or `Class::name` for a member


@dataclass(frozen=True)
class Use:
    position: str
    name: str
    category: str
    definition: Line | Elsewhere | None  # None where it is outside the tree


@dataclass
class Findings:
    """What one file gave. It holds nothing of Clang's, so it can pass between processes."""

    error: str | None = None
    uses: list[Use] = field(default_factory=list)
    # The functions and variables that the file defines, by USR.
    definitions: dict[str, Line] = field(default_factory=dict)


def examine(unit: Unit, tree: Path, seed: int, identifiers: int) -> Findings:
    """Compiles a file, and looks up so many of its identifiers, drawn at random.

    This changes the current folder.
    """
    os.chdir(unit.folder)
    try:
        # With no warnings, a build's -Werror cannot reject a file.
        compiled = cindex.Index.create().parse(
            str(unit.path),
            [*unit.flags, "-w"],
            options=TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD,
        )
    except cindex.TranslationUnitLoadError as error:
        return Findings(error=str(error))

    for diagnostic in compiled.diagnostics:
        if diagnostic.severity >= cindex.Diagnostic.Error:
            return Findings(error=diagnostic.spelling)

    reader = Reader(compiled, unit, tree)
    # Each file draws for itself, so the order in which files finish does not matter.
    draws = random.Random(f"{seed} {reader.path}")
    return Findings(
        uses=reader.some_uses(draws, identifiers),
        definitions=dict(reader.definitions_in(compiled.cursor)),
    )


class Reader:
    """A file that has compiled."""

    def __init__(self, compiled: TranslationUnit, unit: Unit, tree: Path) -> None:
        self.compiled = compiled
        self.unit = unit
        self.tree = tree
        self.path = unit.path.relative_to(tree).as_posix()

    def some_uses(self, draws: random.Random, count: int) -> list[Use]:
        """Those of the file itself, and of a few of the tree's headers that it includes."""
        if count == 0:
            return []
        names = {inclusion.include.name for inclusion in self.compiled.get_includes()}
        headers = sorted(name for name in names if self.path_of(name) is not None)
        draws.shuffle(headers)

        uses = self.uses_in(str(self.unit.path), draws, count)
        for header in headers[:HEADERS_PER_FILE]:
            uses += self.uses_in(header, draws, count // HEADERS_PER_FILE)
        return uses

    def uses_in(self, name: str, draws: random.Random, count: int) -> list[Use]:
        size = (self.unit.folder / name).stat().st_size
        tokens = list(self.compiled.get_tokens(extent=self.compiled.get_extent(name, (0, size))))
        pairs = list(pairwise(tokens))
        draws.shuffle(pairs)

        names = [pair for pair in pairs if pair[0].kind == cindex.TokenKind.IDENTIFIER]
        signs = [token for token, _ in pairs if token.kind == cindex.TokenKind.PUNCTUATION]
        meant = [(token, self.named_by(token, after)) for token, after in names[:count]]
        meant += [(token, self.called_by(token)) for token in signs[:count]]

        uses = (self.use_of(token, symbol) for token, symbol in meant if symbol is not None)
        return [use for use in uses if use is not None]

    def named_by(self, token: cindex.Token, after: cindex.Token) -> Cursor | None:
        """None where the token declares something. In `Point(1)`, the constructor is meant."""
        cursor = Cursor.from_location(self.compiled, token.location)
        if cursor is None or kind_of(cursor) in ("", "MACRO_DEFINITION"):
            return None
        if cursor.kind.is_declaration():
            return None

        symbol = cursor.referenced
        if kind_of(cursor) == "TYPE_REF" and after.spelling in ("(", "{"):
            call = Cursor.from_location(self.compiled, after.location)
            called = None if call is None or kind_of(call) != "CALL_EXPR" else call.referenced
            if called is not None and kind_of(called) == "CONSTRUCTOR":
                symbol = called

        # A token with no node of its own gets the one around it, which has another name.
        return symbol if symbol is not None and symbol.spelling == token.spelling else None

    def called_by(self, sign: cindex.Token) -> Cursor | None:
        """The function that an operator calls, if it calls one."""
        cursor = Cursor.from_location(self.compiled, sign.location)
        if cursor is None or kind_of(cursor) != "DECL_REF_EXPR" or cursor.location != sign.location:
            return None

        symbol = cursor.referenced
        is_its_own = symbol is not None and symbol.spelling.startswith(f"operator{sign.spelling}")
        return symbol if is_its_own and not symbol.is_default_method() else None

    def use_of(self, token: cindex.Token, symbol: Cursor) -> Use | None:
        """None where the symbol is of no sort that is sampled."""
        is_sign = token.kind == cindex.TokenKind.PUNCTUATION
        category = "operator" if is_sign else category_of(symbol)
        if category is None:
            return None

        name = "operator" if is_sign else token.spelling
        at = token.location
        position = f"{self.path_of(at.file.name)}:{at.line}:{at.column}"
        definition = definition_of(symbol)
        if definition is None:
            if self.line_of(symbol) is None or kind_of(symbol) not in LINKED_KINDS:
                return None
            return Use(position, name, category, elsewhere(symbol))

        line = self.line_of(definition)
        if line is not None:
            return Use(position, name, category, line)
        if category in ("field", "method"):
            return Use(position, name, "external", None)
        return None

    def definitions_in(self, scope: Cursor) -> Iterator[tuple[str, Line]]:
        for cursor in scope.get_children():
            kind = kind_of(cursor)
            if kind not in NAMESPACE_KINDS and kind not in LINKED_KINDS:
                continue
            line = self.line_of(cursor)
            if line is None:
                continue

            if kind in NAMESPACE_KINDS:
                yield from self.definitions_in(cursor)
            elif cursor.is_definition():
                yield cursor.get_usr(), line

    def line_of(self, cursor: Cursor) -> Line | None:
        """None outside the tree, and for what the compiler or a flag defines."""
        location = cursor.location
        if location.file is None:
            return None
        path = self.path_of(location.file.name)
        return None if path is None else Line(path, location.line)

    def path_of(self, name: str) -> str | None:
        return path_in_tree(self.tree, self.unit.folder, name)


@cache
def path_in_tree(tree: Path, folder: Path, name: str) -> str | None:
    path = (folder / name).resolve()
    return path.relative_to(tree).as_posix() if path.is_relative_to(tree) else None


def kind_of(cursor: Cursor) -> str:
    """Empty for a kind that the library has and its bindings lack."""
    try:
        return str(cursor.kind.name)
    except ValueError:
        return ""


def category_of(symbol: Cursor) -> str | None:
    kind = kind_of(symbol)
    if kind == "VAR_DECL" and kind_of(symbol.semantic_parent) not in NAMESPACE_KINDS | CLASS_KINDS:
        return "local"
    return CATEGORIES.get(kind)


def definition_of(symbol: Cursor) -> Cursor | None:
    kind = kind_of(symbol)
    is_pure_virtual = kind == "CXX_METHOD" and symbol.is_pure_virtual_method()
    if kind == "MACRO_DEFINITION" or is_pure_virtual:
        return symbol

    definition = symbol.get_definition()
    template = template_of(symbol)
    if template is None:
        return definition

    # An instance may have no body, or claim that its template's declaration is one. An explicit
    # specialisation is told from it by having a place of its own.
    own = symbol if definition is None else definition
    is_instance = own.location == template.location
    return definition_of(template) if is_instance else definition


def template_of(instance: Cursor) -> Cursor | None:
    template = cindex.conf.lib.clang_getSpecializedCursorTemplate(instance)
    # Newer bindings leave it to their caller to turn a null cursor into None.
    if template is None or hasattr(template, "_tu"):
        return template
    return Cursor.from_cursor_result(template, instance)


def elsewhere(symbol: Cursor) -> Elsewhere:
    owner = symbol.semantic_parent
    if kind_of(owner) in CLASS_KINDS:
        return Elsewhere(symbol.get_usr(), f"{owner.spelling}::{symbol.spelling}")
    return Elsewhere(symbol.get_usr(), symbol.spelling)
