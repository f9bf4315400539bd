package org.h5collective.internal.cluster;

import akka.serialization.SerializerWithStringManifest;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.h5collective.internal.channel.Cbor;

/** Akka's serializer for {@link Wire}. */
public final class WireSerializer extends SerializerWithStringManifest {
    private static final Map<String, Class<?>> TYPES = Arrays.stream(Wire.class.getPermittedSubclasses())
            .collect(Collectors.toMap(Class::getSimpleName, type -> type));

    @Override
    public int identifier() {
        return 0x48354331;
    }

    @Override
    public String manifest(Object message) {
        return message.getClass().getSimpleName();
    }

    @Override
    public byte[] toBinary(Object message) {
        try {
            return Cbor.MAPPER.writeValueAsBytes(message);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Object fromBinary(byte[] bytes, String manifest) throws NotSerializableException {
        try {
            return Cbor.MAPPER.readValue(bytes, TYPES.get(manifest));
        } catch (IOException | IllegalArgumentException e) {
            throw new NotSerializableException(manifest + ": " + e.getMessage());
        }
    }
}
