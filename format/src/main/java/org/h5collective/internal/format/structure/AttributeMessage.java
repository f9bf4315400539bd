package org.h5collective.internal.format.structure;

import java.util.stream.IntStream;
import org.h5collective.data.Value;
import org.h5collective.internal.format.io.Storage;
import org.h5collective.model.Datatype;

/**
 * An attribute, with its values as stored: variable-length ones point into the global heap.
 *
 * <pre>3 | flags | name size (2) | datatype size (2) | dataspace size (2) | 1 (UTF-8) | name | datatype | dataspace | values</pre>
 */
public record AttributeMessage(String name, Datatype type, DataspaceMessage space, byte[] values) {
    public static AttributeMessage of(String name, Value value, byte[] stored) {
        return new AttributeMessage(
                name,
                value.type(),
                new DataspaceMessage(
                        value.shape(),
                        value.shape(),
                        value.bytes().length == 0 && value.shape().axes() == 0),
                stored);
    }

    public Out encode() {
        byte[] encodedName = new Out().name(name).toBytes();
        byte[] encodedType = DatatypeMessage.encode(type).toBytes();
        byte[] encodedSpace = space.encode().toBytes();
        return new Out()
                .u8(3)
                .u8(0)
                .u16(encodedName.length)
                .u16(encodedType.length)
                .u16(encodedSpace.length)
                .u8(1)
                .bytes(encodedName)
                .bytes(encodedType)
                .bytes(encodedSpace)
                .bytes(values);
    }

    /** The message that says that all attributes lie in the header; libhdf5 counts them only if it is there. */
    public static Out compactInfo() {
        return new Out().u8(0).u8(0).u64(Out.UNDEFINED).u64(Out.UNDEFINED);
    }

    public static String name(In message) {
        return message.from(message.from(0).u8() < 3 ? 8 : 9).name(1);
    }

    public static AttributeMessage decode(Storage storage, In in) {
        String name = name(in);
        int version = in.u8();
        int flags = version == 1 ? in.u8() & 0 : in.u8();
        int[] sizes = IntStream.range(0, 3)
                .map(part -> version == 1 ? (in.u16() + 7) & ~7 : in.u16())
                .toArray();
        In typeBytes = in.skip((version < 3 ? 0L : 1L) + sizes[0]).take(sizes[1]);
        In spaceBytes = in.take(sizes[2]);
        Datatype type = DatatypeMessage.decode(
                (flags & 1) != 0 ? ObjectHeader.resolveShared(storage, typeBytes, ObjectHeader.DATATYPE) : typeBytes);
        DataspaceMessage space = DataspaceMessage.decode(
                (flags & 2) != 0
                        ? ObjectHeader.resolveShared(storage, spaceBytes, ObjectHeader.DATASPACE)
                        : spaceBytes);
        return new AttributeMessage(
                name,
                type,
                space,
                in.bytes(space.absent() ? 0 : Math.min(space.shape().elements(), Integer.MAX_VALUE) * type.size()));
    }
}
