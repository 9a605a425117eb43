/* Runs a target without libFuzzer, on each file of a folder. */
#include <glob.h>
#include <stdio.h>

#include "base/file.h"
#include "base/memory.h"
#include "fuzz.h"

int main(int argc, char **argv)
{
	AUTO(memory) char *pattern = format_text("%s/*", argv[argc - 1]);
	struct error error;
	glob_t paths;

	if (argc != 2 || glob(pattern, 0, NULL, &paths)) {
		fprintf(stderr, "usage: %s FOLDER_OF_INPUTS\n", argv[0]);
		return EXIT_FAILURE;
	}
	for (char **path = paths.gl_pathv; *path; path++) {
		AUTO(file) struct file input;

		fprintf(stderr, "%s\n", *path);
		if (file_read(&input, *path, &error)) {
			fprintf(stderr, "%s\n", error.message);
			abort();
		}
		LLVMFuzzerTestOneInput((const uint8_t *)input.data, input.size);
	}
	globfree(&paths);
	return EXIT_SUCCESS;
}
