// Fields from users' HDF5 files, in each layout.
#include <hdf5.h>
#include <hdf5_hl.h>
#include <omp.h>

#include "cases.h"

static const char path[] = "test_case_files.h5";

typedef struct {
    hid_t type;
    int rank;
    hsize_t shape[4], chunk[4];
} Layout;

// Stores 0, 1, 2, ..., with `odd` in place of number 13.
static void add_dataset(hid_t file, const char *name, Layout layout, double odd) {
    const hid_t space = H5Screate_simple(layout.rank, layout.shape, NULL);
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    if (layout.chunk[0]) H5Pset_chunk(creation, layout.rank, layout.chunk);
    if (layout.chunk[0]) H5Pset_deflate(creation, 1);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    double *values = malloc((size_t)count * sizeof *values);
    CHECK(values, "out of memory");
    for (hssize_t i = 0; i < count; i++)
        values[i] = i == 13 ? odd : (double)i;
    const hid_t dataset =
        H5Dcreate2(file, name, layout.type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    CHECK(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0, "%s",
          name);
    free(values);
    H5Dclose(dataset);
    H5Pclose(creation);
    H5Sclose(space);
}

// Fails if the reader has left the file open.
static hid_t create_file(void) {
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    CHECK(file >= 0, "%s", path);
    return file;
}

static Case *load_source(const char *points, const char *file, const char *keys) {
    char text[512];
    snprintf(text, sizeof text,
             "equation: poisson\ngrid: {points: %s, length: 1}\n"
             "poisson: {source: {file: %s, dataset: %s}}",
             points, file, keys);
    return load_case(text, NULL);
}

// In batches of rows, as the solver asks.
static void check_values(const Case *job, bool is_xyz, double scale, double offset, int threads) {
    const int64_t *n = job->poisson.grid.points, batches = divide_up(n[1], 16);
    const FieldSource source = job->poisson.source.terms[0].source;
#pragma omp parallel for num_threads(threads)
    for (int64_t batch = 0; batch < batches * n[2]; batch++) {
        const int64_t y = batch % batches * 16, z = batch / batches;
        const Region region = {{0, y, z}, {n[0], min64(16, n[1] - y), 1}};
        double values[16 * 512];
        CHECK_OK(source.fill(source.context, omp_get_thread_num(), 0, &region, 0, values));
        for (int64_t i = 0; i < region_size(&region); i++) {
            const int64_t x = i % n[0], row = y + i / n[0];
            const int64_t stored =
                is_xyz ? (x * n[1] + row) * n[2] + z : (z * n[1] + row) * n[0] + x;
            CHECK_CLOSE(values[i], scale * (double)stored + offset, 0);
        }
    }
}

static void test_layouts(void) {
    const hid_t f64 = H5T_IEEE_F64LE;
    const struct {
        const char *points;
        bool is_xyz;
        Layout layout;
    } rows[] = {
        {"[7, 19, 5]", false, {f64, 3, .shape = {5, 19, 7}}},
        {"[7, 19, 5]", true, {H5T_IEEE_F32BE, 3, .shape = {7, 19, 5}}},
        {"[7, 19, 5]", false, {H5T_STD_I16LE, 4, {1, 5, 19, 7}, {1, 2, 4, 3}}},
        {"[7, 1, 5]", false, {H5T_IEEE_F64BE, 2, .shape = {5, 7}}},
        {"[7, 19]", false, {f64, 3, .shape = {1, 19, 7}}},
        {"[33]", false, {f64, 1, {33}, {8}}},
        // Several windows of planes, and then of rows.
        {"[70, 50, 90]", false, {f64, 3, {90, 50, 70}, {41, 16, 32}}},
        {"[70, 50, 90]", true, {f64, 3, .shape = {70, 50, 90}}},
        {"[500, 300, 2]", true, {f64, 3, {500, 300, 2}, {64, 100, 2}}},
        {"[500, 600]", true, {f64, 2, .shape = {500, 600}}},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        const hid_t file = create_file();
        add_dataset(file, "f", rows[i].layout, 13);
        H5Fclose(file);
        Case *job = load_source(rows[i].points, path,
                                rows[i].is_xyz ? "f, scale: -2, axes: xyz" : "f, scale: -2");
        CHECK_OK(case_check_inputs(job));
        check_values(job, rows[i].is_xyz, -2, 0, 1);
        check_values(job, rows[i].is_xyz, -2, 0, 3);
        case_destroy(job);
    }
}

static void write_small_file(void) {
    const hid_t file = create_file();
    const Layout layout = {H5T_IEEE_F64LE, 2, .shape = {4, 5}};
    H5Gclose(H5Gcreate2(file, "group", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    add_dataset(file, "group/nan", layout, NAN);
    add_dataset(file, "masked", layout, -999);
    add_dataset(file, "unwritten", layout, 15 * 0x1p119);
    add_dataset(file, "packed", layout, 13);
    H5LTset_attribute_double(file, "masked", "_FillValue", &(double){-999}, 1);
    H5LTset_attribute_double(file, "packed", "scale_factor", &(double){0.5}, 1);
    H5LTset_attribute_double(file, "packed", "add_offset", &(double){10}, 1);
    H5LTmake_dataset_string(file, "text", "words");
    H5Fclose(file);
}

static void test_packed_values_and_vectors(void) {
    Case *job = load_source("[5, 4]", path, "packed, scale: 2");
    check_values(job, false, 1, 20, 1);
    case_destroy(job);

    job = load_case("grid: {points: [5, 4]}\ntime: {end: 1}\n"
                    "initial: {velocity: {file: test_case_files.h5, dataset: [masked, packed]}}",
                    NULL);
    for (int component = 0; component < 2; component++) {
        double value = 0;
        const Region point = {{1, 1, 0}, {1, 1, 1}};
        CHECK_OK(sample(&job->flow.velocity.initial, component, point, 0, &value));
        CHECK_CLOSE(value, component == 0 ? 6 : 13, 0);
    }
    case_destroy(job);
}

static void test_refusals(void) {
    static const struct {
        const char *points, *file, *dataset, *cause;
        bool shows_in_check;
    } rows[] = {
        {"[5, 4]", "absent.h5", "f", "cannot read absent.h5: No such file", true},
        {"[5, 4]", ".", "f", ". is not a file", true},
        {"[5, 4]", "CTestTestfile.cmake", "f", "is not an HDF5 or netCDF-4 file", true},
        {"[5, 4]", path, "group", "no dataset 'group'; it has group/nan, masked, packed, text",
         true},
        {"[5, 4]", path, "text", "does not hold real numbers", true},
        {"[5, 4, 3]", path, "packed",
         "has shape (4, 5), but the grid needs (3, 4, 5), in the order [z][y][x]", true},
        {"[4, 5]", path, "packed", "set axes: xyz", true},
        {"[5, 4]", path, "group/nan",
         "NaN, which is not finite, at x = 0.6, y = 0.5 (ix = 3, iy = 2)", false},
        {"[5, 4]", path, "masked", "missing value", false},
        {"[5, 4]", path, "unwritten", "missing value", false},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        Case *job = load_source(rows[i].points, rows[i].file, rows[i].dataset);
        CHECK((case_check_inputs(job) == STATUS_INPUT) == rows[i].shows_in_check, "%s",
              rows[i].cause);
        double values[16];
        CHECK(sample(&job->poisson.source, 0, (Region){.count = {4, 4, 1}}, 0, values) ==
                  STATUS_INPUT,
              "%s", rows[i].cause);
        CHECK_HAS(status_message(), "case.yaml:3: poisson.source: ");
        CHECK_HAS(status_message(), rows[i].cause);
        case_destroy(job);
    }
}

static void test_truncated_file(void) {
    CHECK(truncate(path, 1500) == 0, "%s", path);
    Case *job = load_source("[5, 4]", path, "packed");
    CHECK(case_check_inputs(job) == STATUS_INPUT, "accepted");
    CHECK_HAS(status_message(), "truncated file");
    case_destroy(job);
}

// Release 0.1 stored `axes: zyx` for every file, and had neither `coordinates` nor `resample`.
static void test_resuming_release_0_1(void) {
    static const char stored[] =
        FLOW_2D "initial: {vorticity: {file: in.h5, dataset: w, scale: 1, axes: zyx}}";
    static const char text[] = FLOW_2D "initial: {vorticity: {file: in.h5, dataset: w}}";
    static const struct {
        const char *set;
        Status after_0_1, after_now;
    } rows[] = {{NULL, STATUS_OK, STATUS_OK},
                {"initial.vorticity.axes=ZYX", STATUS_OK, STATUS_OK},
                {"initial.vorticity.axes=yx", STATUS_OK, STATUS_OK},
                {"initial.vorticity.coordinates=ignore", STATUS_OK, STATUS_INPUT},
                {"initial.vorticity.axes=xyz", STATUS_INPUT, STATUS_INPUT},
                {"initial.vorticity.frame=0", STATUS_INPUT, STATUS_INPUT},
                {"initial.vorticity.resample=true", STATUS_INPUT, STATUS_INPUT}};
    Case *unchanged = load_case(text, NULL);
    for (int i = 0; i < COUNT_OF(rows); i++) {
        Case *job = load_case(text, (const char *[]){rows[i].set, NULL});
        CHECK(case_check_resume(job, stored) == rows[i].after_0_1, "row %d", i);
        CHECK(case_check_resume(job, case_settings_text(unchanged)) == rows[i].after_now, "row %d",
              i);
        case_destroy(job);
    }
    case_destroy(unchanged);
}

void run_tests(void) {
    test_resuming_release_0_1();
    test_layouts();
    write_small_file();
    test_packed_values_and_vectors();
    test_refusals();
    test_truncated_file();
    unlink(path);
}
