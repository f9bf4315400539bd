package org.h5collective.internal.channel;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.h5collective.internal.protocol.Change;
import org.h5collective.internal.protocol.Message;
import org.h5collective.internal.protocol.Request;
import org.h5collective.internal.protocol.ToCoordinator;
import org.h5collective.internal.protocol.ToWorker;
import org.h5collective.model.Datatype;
import org.h5collective.model.Dims;
import org.h5collective.model.Selection;
import org.jspecify.annotations.Nullable;

/**
 * Jackson CBOR for the protocol's records. A record is an array of its components, and only members of the protocol's
 * sealed interfaces can be named in a message.
 */
public final class Cbor {
    public static final ObjectMapper MAPPER = mapper();

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_ARRAY)
    private interface Tagged {}

    private abstract static class BareDims {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        BareDims(long[] unused) {}

        @JsonValue
        abstract long[] values();
    }

    private static final class RecordsAsArrays extends JacksonAnnotationIntrospector {
        @Override
        public JsonFormat.@Nullable Value findFormat(Annotated annotated) {
            JsonFormat.Value stated = super.findFormat(annotated);
            return stated == null
                            && annotated instanceof AnnotatedClass
                            && annotated.getRawType().isRecord()
                    ? JsonFormat.Value.forShape(JsonFormat.Shape.ARRAY)
                    : stated;
        }
    }

    private Cbor() {}

    private static ObjectMapper mapper() {
        CBORMapper.Builder builder = CBORMapper.builder()
                .annotationIntrospector(new RecordsAsArrays())
                .addMixIn(Dims.class, BareDims.class)
                .enable(SerializationFeature.WRITE_ENUMS_USING_INDEX)
                .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        for (Class<?> root : List.of(Message.class, Request.class, Change.class, Selection.class, Datatype.class)) {
            builder.addMixIn(root, Tagged.class);
            members(root).forEach(member -> builder.registerSubtypes(new NamedType(member, member.getSimpleName())));
        }
        return builder.build();
    }

    private static Stream<Class<?>> members(Class<?> type) {
        return type.isSealed()
                ? Arrays.stream(type.getPermittedSubclasses()).flatMap(Cbor::members)
                : type == ToCoordinator.Resume.class || type == ToWorker.Call.class ? Stream.empty() : Stream.of(type);
    }
}
