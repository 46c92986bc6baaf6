"""What processors do in an instruction or a few, and numba has no word for. It is LLVM's IR."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

GROUP = 16  # the numbers that `highest_in_group` compares at once


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: object, record: Any) -> Any:
    """Have the processor fetch the start of a record, while the kernel goes on."""

    def emit(_: object, builder: Any, __: object, arguments: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        address = builder.bitcast(arguments[0], cgutils.voidptr_t)
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep, data

    return numba.void(record), emit


@intrinsic  # type: ignore[untyped-decorator]
def copy_start(_: object, target: Any, source: Any, count: Any) -> Any:
    """The first `count` items of one array to another."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        to, given = (
            context.make_array(signature.args[place])(context, builder, arguments[place])
            for place in range(2)
        )
        cgutils.raw_memcpy(builder, to.data, given.data, arguments[2], given.itemsize)

    return numba.void(target, source, numba.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def count_ones(_: object, bits: Any) -> Any:
    """In an integer of 64 bits."""

    def emit(_: object, builder: Any, __: object, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return (numba.int64(bits), emit) if bits.bitwidth == 64 else None


@intrinsic  # type: ignore[untyped-decorator]
def highest_in_group(_: object, base: Any, extra: Any, weight: Any, first: Any, count: Any) -> Any:
    """The highest int(base + weight * extra) in a group, and a bit for each place that has it.

    The arrays are float32, and must have a whole group from `first`, though only `count` matter.
    """
    floats = ir.VectorType(ir.FloatType(), GROUP)
    integers = ir.VectorType(cgutils.int32_t, GROUP)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def group_of(place: int) -> Any:
            array = context.make_array(signature.args[place])(context, builder, arguments[place])
            start = builder.gep(array.data, [arguments[3]])
            return builder.load(builder.bitcast(start, floats.as_pointer()), align=4)

        def repeated(kind: Any, value: Any) -> Any:
            one = builder.insert_element(kind(ir.Undefined), value, cgutils.int32_t(0))
            return builder.shuffle_vector(one, one, integers([0] * GROUP))

        weighted = builder.fmul(repeated(floats, arguments[2]), group_of(1))
        sums = builder.fptosi(builder.fadd(group_of(0), weighted), integers)
        matters = builder.icmp_signed(
            "<", integers(list(range(GROUP))), repeated(integers, arguments[4])
        )
        sums = builder.select(matters, sums, integers([-1] * GROUP))
        highest_of = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(cgutils.int32_t, [integers]),
            f"llvm.vector.reduce.smax.v{GROUP}i32",
        )
        highest = builder.call(highest_of, [sums])
        have_it = builder.icmp_signed("==", sums, repeated(integers, highest))
        places = builder.bitcast(have_it, ir.IntType(GROUP))
        results = [builder.zext(result, ir.IntType(64)) for result in (highest, places)]
        return context.make_tuple(builder, signature.return_type, results)

    pair = numba.types.UniTuple(numba.int64, 2)
    return pair(base, extra, numba.float32, numba.int64, numba.int32), emit
