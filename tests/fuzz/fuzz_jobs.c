/* What squeue and sacct say of a job. No command line reaches this parser without running them. */
#include "access/job.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO(memory) char *text = format_text("%.*s", (int)size, (const char *)data);
	AUTO(job) struct job job = { 0 };
	bool is_pending = false;
	struct error error;

	if (job_parse_records(&job, text, &is_pending, &error) == 0 && (job.start < 0 || job.end < 0))
		abort();
	return 0;
}
