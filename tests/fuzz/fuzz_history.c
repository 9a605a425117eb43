/* A history's file. SQLite opens only a file that has a name. */
#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"
#include "fuzz.h"

static const char *const uses[] = {
	"events",
	"events --csv --hosts gpu0001",
	"events --json --where port==5",
	"events --rank",
	"--at 2199-01-01 check --since 1970-01-02 --all",
	"--at 2199-01-01 ports -o +module_serial,symbol_errors --json",
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char path[] = P_tmpdir "/rdmascope-fuzz-XXXXXX";
	int fd = mkstemp(path);

	if (fd < 0 || write(fd, data, size) != (ssize_t)size || close(fd))
		abort();
	for (size_t at = 0; at < COUNT_OF(uses); at++) {
		AUTO(memory) char *line = format_text("--history %s %s", path, uses[at]);

		fuzz_commands((const char *const[]){ line, NULL }, data, 0);
	}
	return unlink(path);
}
