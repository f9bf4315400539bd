/* Parallel HDF5 on the workloads of docs/performance.md, written the way a practised user would.
 *
 *   mpiexec -n P phdf5_peer WORKLOAD FILE [collective|independent] [sync|nosync] [SIZE] [REPEATS]
 *
 * Prints one JSON line per repeat. The clock runs from file creation to close (and fsync);
 * data and index lists are made beforehand. */
#include <fcntl.h>
#include <hdf5.h>
#include <math.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define OK(call) ({ hid_t r_ = (call); if (r_ < 0) { fprintf(stderr, "failed: %s\n", #call); MPI_Abort(MPI_COMM_WORLD, 1); } r_; })
#define F64 H5T_NATIVE_DOUBLE
#define F32 H5T_NATIVE_FLOAT

static int rank, ranks, durable;
static const char *path;
static hid_t transfer;
static double started;

static uint64_t mix(uint64_t x) {
    x += 0x9E3779B97F4A7C15ULL;
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL;
    return x ^ (x >> 31);
}

/* A smooth field with noise in its low bits: it compresses about as simulation output does. */
static float field(hsize_t z, hsize_t y, hsize_t x, hsize_t n) {
    double smooth = 280 + 20 * sin(z * 0.02) * cos(y * 0.03) + 5 * sin(x * 0.05);
    return (float)(smooth + (mix((z * n + y) * n + x) >> 56) / 4096.0);
}

static double *ramp(hsize_t count) {
    double *values = malloc((count + 1) * sizeof *values);
    for (hsize_t i = 0; i < count; i++) values[i] = rank + (double)i;
    return values;
}

static hid_t access_list(void) {
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    OK(H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL));
    OK(H5Pset_coll_metadata_write(access, 1));
    OK(H5Pset_all_coll_metadata_ops(access, 1));
    OK(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
    /* The usual tuning: large blocks for metadata and small data, and large datasets on stripes. */
    OK(H5Pset_meta_block_size(access, 256 << 10));
    OK(H5Pset_small_data_block_size(access, 256 << 10));
    OK(H5Pset_alignment(access, 16 << 20, 1 << 20));
    return access;
}

static hid_t begin(void) {
    if (rank == 0) { unlink(path); sync(); }
    MPI_Barrier(MPI_COMM_WORLD);
    started = MPI_Wtime();
    return OK(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access_list()));
}

static double end(hid_t file) {
    OK(H5Fclose(file));
    if (durable && rank == 0) { int fd = open(path, O_WRONLY); fsync(fd); close(fd); }
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Wtime() - started;
}

static hid_t create(hid_t parent, const char *name, hid_t type, int dims, const hsize_t *shape,
                    const hsize_t *max, const hsize_t *chunk) {
    hid_t space = H5Screate_simple(dims, shape, max), creation = H5Pcreate(H5P_DATASET_CREATE);
    OK(H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
    OK(H5Pset_dset_no_attrs_hint(creation, 1));
    if (chunk) {
        OK(H5Pset_chunk(creation, dims, chunk));
        OK(H5Pset_shuffle(creation));
        OK(H5Pset_deflate(creation, 4));
    }
    hid_t dataset = OK(H5Dcreate2(parent, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    H5Sclose(space);
    H5Pclose(creation);
    return dataset;
}

/* Selects a box in the file and a memory space of the same shape; an empty box selects nothing. */
static void transfer_box(int reading, hid_t dataset, hid_t type, int dims, const hsize_t *start,
                         const hsize_t *count, void *values) {
    hid_t in_file = H5Dget_space(dataset), in_memory = H5Screate_simple(dims, count, NULL);
    if (H5Sget_simple_extent_npoints(in_memory) == 0) H5Sselect_none(in_file);
    else OK(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, NULL, count, NULL));
    if (reading) OK(H5Dread(dataset, type, in_memory, in_file, transfer, values));
    else OK(H5Dwrite(dataset, type, in_memory, in_file, transfer, values));
    H5Sclose(in_file);
    H5Sclose(in_memory);
}

static double write_one_box(hid_t type, int dims, hsize_t *shape, hsize_t *chunk, hsize_t *start,
                            hsize_t *count, void *values) {
    hid_t file = begin(), dataset = create(file, "data", type, dims, shape, NULL, chunk);
    transfer_box(0, dataset, type, dims, start, count, values);
    H5Dclose(dataset);
    double seconds = end(file);
    free(values);
    return seconds;
}

static hsize_t cut(hsize_t n, int part) { return n * part / ranks; }

static double slab(hsize_t n) {
    hsize_t start = cut(n, rank), count = cut(n, rank + 1) - start;
    return write_one_box(F64, 1, &n, NULL, &start, &count, ramp(count));
}

static double block3d(hsize_t n) {
    hsize_t shape[] = {n, n, n}, start[] = {0, 0, cut(n, rank)}, count[] = {n, n, cut(n, rank + 1) - start[2]};
    return write_one_box(F64, 3, shape, NULL, start, count, ramp(n * n * count[2]));
}

static double cyclic(hsize_t n) {
    hsize_t block = 8, stride = block * ranks, start = block * rank, count = n / stride, mine = count * block;
    double *values = ramp(mine);
    hid_t file = begin(), dataset = create(file, "data", F64, 1, &n, NULL, NULL);
    hid_t in_file = H5Dget_space(dataset), in_memory = H5Screate_simple(1, &mine, NULL);
    OK(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, &start, &stride, &count, &block));
    OK(H5Dwrite(dataset, F64, in_memory, in_file, transfer, values));
    H5Sclose(in_file);
    H5Dclose(dataset);
    double seconds = end(file);
    free(values);
    return seconds;
}

/* This rank's share of n elements, in no order. */
static hsize_t *scattered(hsize_t n, hsize_t salt, hsize_t *mine) {
    hsize_t *index = malloc(n * sizeof *index);
    *mine = 0;
    for (hsize_t i = 0; i < n; i++)
        if (mix(salt + i) % ranks == (hsize_t)rank) index[(*mine)++] = i;
    for (hsize_t i = *mine; i > 1; i--) {
        hsize_t j = mix(n + i) % i, swapped = index[i - 1];
        index[i - 1] = index[j];
        index[j] = swapped;
    }
    return index;
}

/* An unsorted list of 4 million points runs for minutes, so the rank sorts first, on the clock. */
static double points(hsize_t n) {
    hsize_t mine, sorted = 0, *index = scattered(n, 0, &mine);
    double *values = ramp(mine), *ordered = ramp(mine);
    hid_t file = begin(), dataset = create(file, "data", F64, 1, &n, NULL, NULL);
    uint32_t *place = calloc(n, sizeof *place);
    for (hsize_t i = 0; i < mine; i++) place[index[i]] = i + 1;
    for (hsize_t i = 0; i < n; i++)
        if (place[i]) { index[sorted] = i; ordered[sorted++] = values[place[i] - 1]; }
    hid_t in_file = H5Dget_space(dataset), in_memory = H5Screate_simple(1, &mine, NULL);
    OK(H5Sselect_elements(in_file, H5S_SELECT_SET, mine, index));
    OK(H5Dwrite(dataset, F64, in_memory, in_file, transfer, ordered));
    H5Sclose(in_file);
    H5Dclose(dataset);
    double seconds = end(file);
    free(values); free(ordered); free(index); free(place);
    return seconds;
}

/* Blocks are apart in memory, so each is a call; collective calls are padded with empty ones. */
static double blocks(hsize_t n) {
    hsize_t *start = malloc(n * sizeof *start), *count = malloc(n * sizeof *count), total = 0, mine = 0, most, none = 0;
    double **values = malloc(n * sizeof *values);
    for (hsize_t i = 0; i < n; i++) {
        hsize_t length = 32 + mix(i) % 481, a = mix(n + i) % ranks, b = mix(2 * n + i) % ranks;
        if ((a < b ? a : b) == (hsize_t)rank) { start[mine] = total; count[mine] = length; values[mine++] = ramp(length); }
        total += length;
    }
    H5FD_mpio_xfer_t mode;
    H5Pget_dxpl_mpio(transfer, &mode);
    hid_t file = begin(), dataset = create(file, "data", F64, 1, &total, NULL, NULL);
    most = mine;
    if (mode == H5FD_MPIO_COLLECTIVE) MPI_Allreduce(&mine, &most, 1, MPI_UINT64_T, MPI_MAX, MPI_COMM_WORLD);
    for (hsize_t i = 0; i < most; i++)
        transfer_box(0, dataset, F64, 1, i < mine ? &start[i] : &none, i < mine ? &count[i] : &none, i < mine ? values[i] : (void *)values);
    H5Dclose(dataset);
    double seconds = end(file);
    for (hsize_t i = 0; i < mine; i++) free(values[i]);
    free(values); free(start); free(count);
    return seconds;
}

static double gzip_columns(hsize_t n, hsize_t from, hsize_t to) {
    hsize_t shape[] = {n, n, n}, chunk[] = {64, 64, 64}, start[] = {0, 0, from}, count[] = {n, n, to - from};
    float *values = malloc((n * n * count[2] + 1) * sizeof *values), *next = values;
    for (hsize_t z = 0; z < n; z++)
        for (hsize_t y = 0; y < n; y++)
            for (hsize_t x = from; x < to; x++) *next++ = field(z, y, x, n);
    return write_one_box(F32, 3, shape, chunk, start, count, values);
}

static double gzip(hsize_t n) { return gzip_columns(n, cut(n, rank), cut(n, rank + 1)); }

static double gzip_skew(hsize_t n) { return gzip_columns(n, 0, rank == 0 ? n : 0); }

static double gzip_read(hsize_t n) {
    H5FD_mpio_xfer_t mode;
    H5Pget_dxpl_mpio(transfer, &mode);
    H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE);
    gzip(n);
    H5Pset_dxpl_mpio(transfer, mode);
    hsize_t start[] = {0, cut(n, rank), 0}, count[] = {n, cut(n, rank + 1) - start[1], n};
    float *values = malloc(n * n * count[1] * sizeof *values);
    memset(values, 1, n * n * count[1] * sizeof *values);
    MPI_Barrier(MPI_COMM_WORLD);
    started = MPI_Wtime();
    hid_t file = OK(H5Fopen(path, H5F_ACC_RDONLY, access_list())), dataset = OK(H5Dopen2(file, "data", H5P_DEFAULT));
    transfer_box(1, dataset, F32, 3, start, count, values);
    H5Dclose(dataset);
    double seconds = end(file);
    if (values[5] != field(0, start[1], 5, n)) MPI_Abort(MPI_COMM_WORLD, 2);
    free(values);
    return seconds;
}

/* This rank's rows in a step: none in a third of the steps. */
static hsize_t rows_in(hsize_t step, hsize_t *offset, hsize_t *total) {
    hsize_t draw = mix(step * ranks + rank), mine = draw % 3 == 0 ? 0 : 1 + (draw >> 8) % 2000;
    MPI_Scan(&mine, offset, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(&mine, total, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    *offset -= mine;
    return mine;
}

static double steps(hsize_t n) {
    double *values = ramp(2000);
    char name[32];
    hid_t file = begin();
    for (hsize_t step = 0; step < n; step++) {
        hsize_t offset, total, mine = rows_in(step, &offset, &total);
        sprintf(name, "step%llu", (unsigned long long)step);
        hid_t group = OK(H5Gcreate2(file, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
        for (int variable = 0; variable < 10; variable++) {
            sprintf(name, "v%d", variable);
            hid_t dataset = create(group, name, F64, 1, &total, NULL, NULL);
            if (total > 0) transfer_box(0, dataset, F64, 1, &offset, &mine, values);
            H5Dclose(dataset);
        }
        H5Gclose(group);
    }
    double seconds = end(file);
    free(values);
    return seconds;
}

static double append(hsize_t n) {
    hsize_t length = 0, max = H5S_UNLIMITED, chunk = 65536, pool = 1 << 20;
    float *values = malloc((pool + 2000) * sizeof *values);
    for (hsize_t i = 0; i < pool + 2000; i++) values[i] = field(rank, i / 1024, i % 1024, 1024);
    hid_t file = begin(), dataset = create(file, "data", F32, 1, &length, &max, &chunk);
    for (hsize_t step = 0; step < n; step++) {
        hsize_t offset, total, mine = rows_in(step, &offset, &total);
        offset += length;
        length += total;
        if (total == 0) continue;
        OK(H5Dset_extent(dataset, &length));
        transfer_box(0, dataset, F32, 1, &offset, &mine, values + offset % pool);
    }
    H5Dclose(dataset);
    double seconds = end(file);
    free(values);
    return seconds;
}

enum { VARIABLES = 400, LEVELS = 72 };

static int decomposition(int variable) { return variable < 3 ? 0 : variable % 6 == 0 ? 2 : 1; }

/* Each decomposition is sorted and selected once, on the clock; all variables go in one H5Dwrite_multi. */
static double climate(hsize_t n) {
    hsize_t count[3], *offsets[3] = {scattered(n, 0, &count[0]), scattered(n, n, &count[1])}, shape[] = {LEVELS, n};
    count[2] = LEVELS * count[1];
    offsets[2] = malloc((count[2] + 1) * sizeof **offsets);
    for (hsize_t i = 0; i < count[2]; i++) offsets[2][i] = i / count[1] * n + offsets[1][i % count[1]];
    float *values[VARIABLES], *ordered[VARIABLES];
    for (int v = 0; v < VARIABLES; v++) {
        int d = decomposition(v);
        values[v] = malloc((count[d] + 1) * sizeof **values);
        ordered[v] = malloc((count[d] + 1) * sizeof **values);
        for (hsize_t i = 0; i < count[d]; i++) ordered[v][i] = values[v][i] = v + offsets[d][i];
    }
    hid_t file = begin(), spaces[3], flat[3], datasets[VARIABLES], types[VARIABLES], in_memory[VARIABLES], in_file[VARIABLES];
    uint32_t *order[3];
    for (int d = 0; d < 3; d++) {
        int dims = d == 2 ? 2 : 1;
        hsize_t size = d == 2 ? LEVELS * n : n, sorted = 0, *coordinates = malloc((2 * count[d] + 1) * sizeof *coordinates);
        uint32_t *place = calloc(size, sizeof *place);
        order[d] = malloc((count[d] + 1) * sizeof **order);
        for (hsize_t i = 0; i < count[d]; i++) place[offsets[d][i]] = i + 1;
        for (hsize_t i = 0; i < size; i++) {
            if (!place[i]) continue;
            coordinates[dims * sorted] = i / n;
            coordinates[dims * sorted + dims - 1] = i % n;
            order[d][sorted++] = place[i] - 1;
        }
        spaces[d] = H5Screate_simple(dims, shape + 2 - dims, NULL);
        flat[d] = H5Screate_simple(1, &count[d], NULL);
        if (sorted == 0) H5Sselect_none(spaces[d]);
        else OK(H5Sselect_elements(spaces[d], H5S_SELECT_SET, sorted, coordinates));
        free(place); free(coordinates);
    }
    for (int v = 0; v < VARIABLES; v++) {
        int d = decomposition(v), dims = d == 2 ? 2 : 1;
        char name[32];
        sprintf(name, "v%d", v);
        datasets[v] = create(file, name, F32, dims, shape + 2 - dims, NULL, NULL);
        types[v] = F32; in_memory[v] = flat[d]; in_file[v] = spaces[d];
        for (hsize_t i = 0; i < count[d]; i++) ordered[v][i] = values[v][order[d][i]];
    }
    OK(H5Dwrite_multi(VARIABLES, datasets, types, in_memory, in_file, transfer, (const void **)ordered));
    for (int v = 0; v < VARIABLES; v++) H5Dclose(datasets[v]);
    double seconds = end(file);
    for (int v = 0; v < VARIABLES; v++) { free(values[v]); free(ordered[v]); }
    for (int d = 0; d < 3; d++) { free(offsets[d]); free(order[d]); H5Sclose(spaces[d]); H5Sclose(flat[d]); }
    return seconds;
}

static const struct { const char *name; double (*run)(hsize_t); hsize_t size; } WORKLOADS[] = {
    {"slab", slab, 1 << 27},     {"block3d", block3d, 500},     {"cyclic", cyclic, 1 << 25},
    {"points", points, 1 << 22}, {"blocks", blocks, 100000},    {"gzip", gzip, 400},
    {"gzip-skew", gzip_skew, 400}, {"gzip-read", gzip_read, 400}, {"steps", steps, 1000},
    {"append", append, 1000},    {"climate", climate, 866},
};

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (size_t w = 0; argc > 2 && w < sizeof WORKLOADS / sizeof *WORKLOADS; w++) {
        if (strcmp(argv[1], WORKLOADS[w].name)) continue;
        const char *mode = argc > 3 ? argv[3] : "collective";
        hsize_t size = argc > 5 && atoll(argv[5]) > 0 ? (hsize_t)atoll(argv[5]) : WORKLOADS[w].size;
        path = argv[2];
        durable = argc <= 4 || !strcmp(argv[4], "sync");
        transfer = H5Pcreate(H5P_DATASET_XFER);
        H5Pset_dxpl_mpio(transfer, strcmp(mode, "independent") ? H5FD_MPIO_COLLECTIVE : H5FD_MPIO_INDEPENDENT);
        for (int repeat = argc > 6 ? atoi(argv[6]) : 3; repeat > 0; repeat--) {
            double seconds = WORKLOADS[w].run(size);
            struct stat written;
            stat(path, &written);
            if (rank == 0)
                printf("{\"workload\": \"%s\", \"ranks\": %d, \"mode\": \"%s\", \"size\": %llu, \"seconds\": %.4f, \"fileBytes\": %lld}\n",
                       argv[1], ranks, mode, (unsigned long long)size, seconds, (long long)written.st_size);
            fflush(stdout);
            MPI_Barrier(MPI_COMM_WORLD);
        }
        return MPI_Finalize();
    }
    if (rank == 0) fprintf(stderr, "usage: phdf5_peer WORKLOAD FILE [collective|independent] [sync|nosync] [SIZE] [REPEATS]\n");
    MPI_Finalize();
    return 2;
}
