"""pyopenvba's interpreter, with the parts of the language that it lacks.

Those are `Declare`, `LongPtr`, variables of an `Enum` type, `Class_Terminate`, the project reset
and the sign of `AscW`. They hook its private API, which is why its version is pinned.
"""

import ctypes
import re
from dataclasses import dataclass
from unittest import mock

from pyopenvba.interpreter import _ast, _preprocess, _runtime, _values

C_TYPES = {
    "Byte": ctypes.c_uint8,
    "Integer": ctypes.c_int16,
    "Long": ctypes.c_int32,
    "LongLong": ctypes.c_int64,
    "Double": ctypes.c_double,
}
# What a western Windows converts a `ByVal ... As String` to and from.
CODE_PAGE = "cp1252"


@dataclass(slots=True)
class Declared(_ast.Procedure):
    """A `Declare` line, as a procedure that the interpreter can find."""

    library: str = ""
    export: str = ""


@dataclass
class Element:
    """An array's element passed `ByRef`: the callee reaches it and all that follow."""

    array: _values.VBAArray
    offset: int


class Instance(_runtime.UserClassInstance):
    """Python counts references as VBA does, so `__del__` tells when `Class_Terminate` is due."""

    def __del__(self):
        if not self.terminated:
            self.terminated = True
            self.interpreter.unreferenced.append(self)


class Err(_runtime.ErrObject):
    vba_type_name = "ErrObject"

    def __init__(self, windows):
        super().__init__()
        self.windows = windows

    @_runtime.member
    def LastDllError(self):
        return _values.VBAInt(self.windows.last_error, "Long")


class Interpreter(_runtime.Interpreter):
    """`windows` finds the callable behind a `Declare`, and `functions` are added to VBA's own."""

    def __init__(self, host, windows, functions):
        super().__init__(host)
        self.enums = []
        self.windows = windows
        self.err = Err(windows)
        self.unreferenced = []
        self._intrinsics = self._intrinsics | {
            name.lower(): lambda _, args, named, function=function: function(*args, **named)
            for name, function in (functions | {"AscW": asc_w}).items()
        }

    def learn_enums(self, source):
        """A module may use another's `Enum`, so all are learnt before any module is added."""
        self.enums += re.findall(r"^(?:Public|Private) Enum (\w+)", source, re.MULTILINE)

    def add_module(self, source, *, name="", kind="standard"):
        win64 = self.windows.bits == 64
        aliases = dict.fromkeys(self.enums, "Long") | {"LongPtr": "LongLong" if win64 else "Long"}
        source = re.sub(r"(?<=\bAs )\w+", lambda word: aliases.get(word[0], word[0]), source)
        with mock.patch.dict(_preprocess.DEFAULT_CONSTANTS, Win64=win64):
            module = super().add_module(source, name=name, kind=kind)
        for declare in module.parsed.declares:
            module.procedures[declare.name.lower()] = [
                Declared(
                    kind="function" if declare.is_function else "sub",
                    name=declare.name,
                    params=declare.params,
                    returns=declare.returns,
                    library=declare.library,
                    export=declare.alias or declare.name,
                )
            ]
        return module

    def create(self, type_name):
        made = super().create(type_name)
        if isinstance(made, _runtime.UserClassInstance):
            made.terminated = made.module.procedure("Class_Terminate") is None
            made.__class__ = Instance
        return made

    def terminate_unreferenced(self):
        while self.unreferenced:
            self.unreferenced.pop().vba_get("Class_Terminate")

    def reset(self):
        """Forget every variable without running `Class_Terminate`, as `End` does."""
        for module in self.modules.values():
            module.statics.clear()
            for owner in filter(None, [module, module.document]):
                for group in module.parsed.variables:
                    for variable in group.decls:
                        owner.variables[variable.name.lower()] = self.make_slot(variable, module)
        self.unreferenced.clear()

    def _arguments(self, args, frame, *, procedure=None, **others):
        if not isinstance(procedure, Declared):
            return super()._arguments(args, frame, procedure=procedure, **others)
        pairs = zip(procedure.params, args, strict=True)
        return [self._dll_argument(param, arg.value, frame) for param, arg in pairs], {}

    def _dll_argument(self, param, expression, frame):
        if isinstance(expression, _ast.Name):
            return self.lookup(expression.name, frame, want_slot=True)
        if isinstance(expression, _ast.Index) and not param.by_val:
            array = self.evaluate(expression.target, frame)
            subscripts = [int(self.evaluate(arg.value, frame)) for arg in expression.args]
            return Element(array, array.offset(subscripts))
        return self.evaluate(expression, frame)

    def call(self, procedure, module, args, named, *, me=None):
        if not isinstance(procedure, Declared):
            return super().call(procedure, module, args, named, me=me)
        function = self.windows.find_export(procedure.library, procedure.export)
        pairs = list(zip(procedure.params, args, strict=True))
        c_args = [to_c(param, arg) for param, arg in pairs]
        result = function(*c_args)
        for (param, arg), c_arg in zip(pairs, c_args, strict=True):
            write_back(param, arg, c_arg)
        return _values.coerce(result, procedure.returns)


def asc_w(text):
    """VBA gives an `Integer`, which is negative from U+8000 up."""
    return _values.VBAInt(ctypes.c_int16(ord(text[0])).value, "Integer")


def to_c(param, arg):
    """The argument as the `Declare` line, and nothing else, says that it is passed."""
    value = arg.get() if isinstance(arg, _runtime.Slot) else arg
    if param.declared == "String":
        assert param.by_val, f"{param.name} would arrive as a pointer to a pointer"
        return ctypes.create_string_buffer(_values.to_text(value).encode(CODE_PAGE, "replace"))
    c_type = C_TYPES[param.declared]
    if param.by_val:
        return c_type(_values.coerce(value, param.declared))
    if isinstance(arg, Element):
        held, items = arg.array.element_type, arg.array.items[arg.offset :]
    else:
        held, items = getattr(arg, "declared", param.declared), [value]
    assert held == param.declared, f"ByRef argument type mismatch: {param.name}"
    return (c_type * len(items))(*items)


def write_back(param, arg, c_arg):
    if param.declared == "String":
        if isinstance(arg, _runtime.Slot) and arg.declared == "String":
            arg.set(c_arg.raw[:-1].decode(CODE_PAGE))
    elif isinstance(arg, Element):
        arg.array.items[arg.offset :] = [_values.coerce(item, param.declared) for item in c_arg]
    elif isinstance(arg, _runtime.Slot) and not param.by_val:
        arg.set(c_arg[0])
