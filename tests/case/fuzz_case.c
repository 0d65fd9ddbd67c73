// A libFuzzer target; CONTRIBUTING.md says how to run it. An input is a case file, followed by
// lines that start with "--set ". Whatever is accepted must also read back from its settings.
#include "cases.h"

static void sample_formulas(const Case *job) {
    const Region corner = {.count = {2, 2, 1}};
    double values[4];
    for (const Input *input = job->store->inputs; input; input = input->next)
        for (int component = 0; !input->file && component < input->components; component++) {
            const FieldSource source = input->source;
            const Status status = source.fill(source.context, 0, component, &corner, 1, values);
            if (status != STATUS_OK) CHECK_HAS(status_message(), "is not finite at");
            Enclosure bounds;
            CHECK_OK(input->formula.enclose(source.context, component, &corner, 0, 1, &bounds));
            CHECK(bounds.swing >= 0 || bounds.low > bounds.high, "a bound is no number");
        }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char separator[] = "\n--set ";
    char *text = calloc(size + 1, 1);
    CHECK(text, "out of memory");
    memcpy(text, data, size);
    const char *sets[MAX_SETS] = {0};
    CaseRequest request = {.path = "case.yaml", .assignments = sets};
    for (char *cut = text; request.assignment_count < MAX_SETS && (cut = strstr(cut, separator));) {
        if (request.assignment_count == 0) size = (size_t)(cut - text);
        *cut = '\0';
        sets[request.assignment_count++] = cut += strlen(separator);
    }

    Case *job = NULL;
    const Status status = case_from_text(&request, text, size, &job);
    CHECK(status == STATUS_OK || status == STATUS_INPUT, "%s", status_message());
    if (job) {
        check_reads_back(job);
        sample_formulas(job);
        const Status resumed = case_check_resume(job, FLOW_2D "physics: {scalars: {a: }}");
        CHECK(resumed == STATUS_OK || resumed == STATUS_INPUT, "%s", status_message());
    }
    case_destroy(job);
    free(text);
    return 0;
}
