package org.h5collective.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.hdf5.global.hdf5.H5Aclose;
import static org.bytedeco.hdf5.global.hdf5.H5Aget_type;
import static org.bytedeco.hdf5.global.hdf5.H5Aopen_by_name;
import static org.bytedeco.hdf5.global.hdf5.H5Aread;
import static org.bytedeco.hdf5.global.hdf5.H5DSis_attached;
import static org.bytedeco.hdf5.global.hdf5.H5Dclose;
import static org.bytedeco.hdf5.global.hdf5.H5Dcreate2;
import static org.bytedeco.hdf5.global.hdf5.H5Dget_space;
import static org.bytedeco.hdf5.global.hdf5.H5Dget_type;
import static org.bytedeco.hdf5.global.hdf5.H5Dopen2;
import static org.bytedeco.hdf5.global.hdf5.H5Dread;
import static org.bytedeco.hdf5.global.hdf5.H5Dset_extent;
import static org.bytedeco.hdf5.global.hdf5.H5Dwrite;
import static org.bytedeco.hdf5.global.hdf5.H5F_LIBVER_EARLIEST;
import static org.bytedeco.hdf5.global.hdf5.H5F_LIBVER_V114;
import static org.bytedeco.hdf5.global.hdf5.H5Fclose;
import static org.bytedeco.hdf5.global.hdf5.H5Fcreate;
import static org.bytedeco.hdf5.global.hdf5.H5Fopen;
import static org.bytedeco.hdf5.global.hdf5.H5Gget_info_by_name;
import static org.bytedeco.hdf5.global.hdf5.H5Ldelete;
import static org.bytedeco.hdf5.global.hdf5.H5Lexists;
import static org.bytedeco.hdf5.global.hdf5.H5P_CLS_DATASET_CREATE_ID_g;
import static org.bytedeco.hdf5.global.hdf5.H5P_CLS_FILE_ACCESS_ID_g;
import static org.bytedeco.hdf5.global.hdf5.H5P_CLS_LINK_CREATE_ID_g;
import static org.bytedeco.hdf5.global.hdf5.H5P_DEFAULT;
import static org.bytedeco.hdf5.global.hdf5.H5Pclose;
import static org.bytedeco.hdf5.global.hdf5.H5Pcreate;
import static org.bytedeco.hdf5.global.hdf5.H5Pset_chunk;
import static org.bytedeco.hdf5.global.hdf5.H5Pset_create_intermediate_group;
import static org.bytedeco.hdf5.global.hdf5.H5Pset_deflate;
import static org.bytedeco.hdf5.global.hdf5.H5Pset_libver_bounds;
import static org.bytedeco.hdf5.global.hdf5.H5Pset_shuffle;
import static org.bytedeco.hdf5.global.hdf5.H5S_ALL;
import static org.bytedeco.hdf5.global.hdf5.H5Sclose;
import static org.bytedeco.hdf5.global.hdf5.H5Screate_simple;
import static org.bytedeco.hdf5.global.hdf5.H5Sget_simple_extent_dims;
import static org.bytedeco.hdf5.global.hdf5.H5T_COMPOUND;
import static org.bytedeco.hdf5.global.hdf5.H5T_NATIVE_DOUBLE_g;
import static org.bytedeco.hdf5.global.hdf5.H5T_NATIVE_INT_g;
import static org.bytedeco.hdf5.global.hdf5.H5Tclose;
import static org.bytedeco.hdf5.global.hdf5.H5Tcreate;
import static org.bytedeco.hdf5.global.hdf5.H5Tget_size;
import static org.bytedeco.hdf5.global.hdf5.H5Tinsert;
import static org.bytedeco.hdf5.global.hdf5.H5open;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.bytedeco.hdf5.H5G_info_t;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.h5collective.model.Dims;
import org.h5collective.model.Names;

/** A file as the real libhdf5 sees it. */
public final class Libhdf5 implements AutoCloseable {
    static {
        Loader.load(org.bytedeco.hdf5.global.hdf5.class);
        H5open();
    }

    private final long file;
    private final Deque<Runnable> closers = new ArrayDeque<>();

    private Libhdf5(long file) {
        this.file = ok(file);
    }

    public static Libhdf5 read(Path path) {
        return new Libhdf5(H5Fopen(path.toString(), 0, H5P_DEFAULT));
    }

    public static Libhdf5 update(Path path) {
        return new Libhdf5(H5Fopen(path.toString(), 1, H5P_DEFAULT));
    }

    /** A new file, in the oldest format or in the latest. */
    public static Libhdf5 create(Path path, boolean latest) {
        long access = H5Pcreate(H5P_CLS_FILE_ACCESS_ID_g());
        ok(H5Pset_libver_bounds(access, latest ? H5F_LIBVER_V114 : H5F_LIBVER_EARLIEST, H5F_LIBVER_V114));
        return new Libhdf5(H5Fcreate(path.toString(), 2, H5P_DEFAULT, access));
    }

    public static double[] values(Path path, String dataset) {
        try (Libhdf5 file = read(path)) {
            return file.values(dataset);
        }
    }

    public long[] shape(String path) {
        long space = held(H5Dget_space(dataset(path)), id -> H5Sclose(id));
        long[] shape = new long[32];
        return Arrays.copyOf(shape, H5Sget_simple_extent_dims(space, shape, null));
    }

    public int elementSize(String path) {
        return (int) H5Tget_size(held(H5Dget_type(dataset(path)), id -> H5Tclose(id)));
    }

    public double[] values(String path) {
        double[] values = new double[(int) Dims.of(shape(path)).elements()];
        try (DoublePointer buffer = new DoublePointer(values.length + 1L)) {
            ok(H5Dread(dataset(path), H5T_NATIVE_DOUBLE_g(), H5S_ALL, H5S_ALL, H5P_DEFAULT, buffer));
            buffer.get(values);
        }
        return values;
    }

    /** One numeric field of a compound. */
    public double[] field(String path, String name) {
        long type = held(H5Tcreate(H5T_COMPOUND, 8), id -> H5Tclose(id));
        ok(H5Tinsert(type, name, 0, H5T_NATIVE_DOUBLE_g()));
        double[] values = new double[(int) Dims.of(shape(path)).elements()];
        try (DoublePointer buffer = new DoublePointer(values.length + 1L)) {
            ok(H5Dread(dataset(path), type, H5S_ALL, H5S_ALL, H5P_DEFAULT, buffer));
            buffer.get(values);
        }
        return values;
    }

    public List<String> strings(String path) {
        long dataset = dataset(path);
        return strings(
                (int) Dims.of(shape(path)).elements(),
                buffer -> H5Dread(
                        dataset,
                        held(H5Dget_type(dataset), id -> H5Tclose(id)),
                        H5S_ALL,
                        H5S_ALL,
                        H5P_DEFAULT,
                        buffer));
    }

    public String text(String path, String name) {
        long attribute = attribute(path, name);
        return strings(1, buffer -> H5Aread(attribute, held(H5Aget_type(attribute), id -> H5Tclose(id)), buffer))
                .get(0);
    }

    public double number(String path, String name) {
        try (DoublePointer buffer = new DoublePointer(64)) {
            ok(H5Aread(attribute(path, name), H5T_NATIVE_DOUBLE_g(), buffer));
            return buffer.get();
        }
    }

    public boolean exists(String path) {
        return path.equals("/") || (exists(Names.parent(path)) && ok(H5Lexists(file, utf8(path), H5P_DEFAULT)) > 0);
    }

    public long links(String group) {
        H5G_info_t info = new H5G_info_t();
        ok(H5Gget_info_by_name(file, utf8(group), info, H5P_DEFAULT));
        return info.nlinks();
    }

    public boolean attached(String path, int axis, String scale) {
        return ok(H5DSis_attached(dataset(path), dataset(scale), axis)) > 0;
    }

    /** Creates a dataset of int32; with chunks, one that is shuffled and deflated. */
    public void create(String path, long[] shape, long[] maxShape, long[] chunks) {
        long creation = held(H5Pcreate(H5P_CLS_DATASET_CREATE_ID_g()), id -> H5Pclose(id));
        long links = held(H5Pcreate(H5P_CLS_LINK_CREATE_ID_g()), id -> H5Pclose(id));
        ok(H5Pset_create_intermediate_group(links, 1));
        if (chunks != null) {
            ok(H5Pset_chunk(creation, chunks.length, chunks));
            ok(H5Pset_shuffle(creation));
            ok(H5Pset_deflate(creation, 4));
        }
        held(
                H5Dcreate2(
                        file,
                        utf8(path),
                        H5T_NATIVE_INT_g(),
                        held(H5Screate_simple(shape.length, shape, maxShape), id -> H5Sclose(id)),
                        links,
                        creation,
                        H5P_DEFAULT),
                id -> H5Dclose(id));
    }

    public void resize(String path, long... shape) {
        ok(H5Dset_extent(dataset(path), new LongPointer(shape)));
    }

    public void write(String path, double[] values) {
        try (DoublePointer buffer = new DoublePointer(Arrays.copyOf(values, values.length + 1))) {
            ok(H5Dwrite(dataset(path), H5T_NATIVE_DOUBLE_g(), H5S_ALL, H5S_ALL, H5P_DEFAULT, buffer));
        }
    }

    public void delete(String path) {
        ok(H5Ldelete(file, utf8(path), H5P_DEFAULT));
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
        ok(H5Fclose(file));
    }

    private static List<String> strings(int count, ToIntFunction<Pointer> reader) {
        try (PointerPointer<BytePointer> buffer = new PointerPointer<>(count + 1L)) {
            ok(reader.applyAsInt(buffer.zero()));
            return IntStream.range(0, count)
                    .mapToObj(i -> buffer.get(i) == null ? "" : new BytePointer(buffer.get(i)).getString(UTF_8))
                    .toList();
        }
    }

    private long dataset(String path) {
        return held(H5Dopen2(file, utf8(path), H5P_DEFAULT), id -> H5Dclose(id));
    }

    private long attribute(String path, String name) {
        return held(H5Aopen_by_name(file, utf8(path), utf8(name), H5P_DEFAULT, H5P_DEFAULT), id -> H5Aclose(id));
    }

    private long held(long id, LongConsumer closer) {
        ok(id);
        closers.push(() -> closer.accept(id));
        return id;
    }

    private static BytePointer utf8(String text) {
        return new BytePointer(text, UTF_8);
    }

    private static long ok(long result) {
        if (result < 0) {
            throw new AssertionError("libhdf5 failed; its error stack is on standard error");
        }
        return result;
    }
}
