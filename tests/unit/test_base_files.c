/* Whole files in and out, and the memory that holds them. */
#include "support/unit.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/out.h"
#include "base/replace.h"
#include "support/random.h"

#define LINES_OF(bytes, error) lines_of(bytes, sizeof(bytes) - 1, error)

/* The lines, each ended by a bar; NULL on an error. */
static char *lines_of(const char *bytes, size_t size, struct error *error)
{
	AUTO(file) struct file file = { .path = "sample", .data = copy_bytes(bytes, size + 1), .size = size };
	AUTO(out) struct out lines = { 0 };

	if (file_decode_text(&file, error))
		return NULL;
	for (char *line; (line = file_next_line(&file));)
		out_printf(&lines, "%s|", line);
	return copy_text(out_string(&lines));
}

TEST(lines_are_the_same_however_they_were_saved)
{
	struct error error;
	char *results[] = {
		LINES_OF("é\n\nb\n", &error),
		LINES_OF("é\r\n\r\nb", &error),
		LINES_OF("é\r\rb\r", &error),
		LINES_OF("é\r\r\n\r\r\nb\r\r\n", &error),
		LINES_OF("\xef\xbb\xbfé\n\nb\n", &error),
		LINES_OF("\xff\xfe\xe9\0\n\0\n\0b\0", &error),
		LINES_OF("\xfe\xff\0\xe9\0\n\0\n\0b", &error),
	};

	for (size_t at = 0; at < COUNT_OF(results); at++) {
		assert_non_null(results[at]);
		assert_string_equal(results[at], "é||b|");
		free(results[at]);
	}
}

TEST(what_is_not_text_is_refused_by_name)
{
	struct error error;

	assert_null(LINES_OF("a\nb\0c", &error));
	assert_contains(error.message, "sample line 2 has a NUL byte");
	assert_null(LINES_OF("\xff\xfe\x61", &error));
	assert_contains(error.message, "damaged UTF-16");
}

TEST(a_missing_file_and_a_folder_say_why)
{
	AUTO(file) struct file missing = { 0 }, folder = { 0 };
	struct error error;

	assert_int_equal(file_read(&missing, "/no/such/file", &error), -1);
	assert_string_equal(error.message, "cannot open /no/such/file: No such file or directory");
	assert_int_equal(file_read(&folder, "/", &error), -1);
	assert_string_equal(error.message, "cannot read /: Is a directory");
}

TEST(replacing_keeps_the_link_and_the_mode_and_leaves_nothing_behind)
{
	char folder[] = "/tmp/rdmascope-XXXXXX";
	AUTO(memory) char *path = format_text("%s/file", mkdtemp(folder)), *link = format_text("%s/link", folder);
	AUTO(file) struct file file = { 0 };
	struct error error;
	struct stat status;

	assert_int_equal(file_replace(path, NULL, "the old one", 11, &error), 0);
	assert_int_equal(chmod(path, 0640) || symlink("file", link), 0);
	assert_int_equal(file_replace(link, NULL, "new", 3, &error), 0);
	assert_int_equal(file_read(&file, path, &error), 0);
	assert_string_equal(file.data, "new");
	assert_int_equal(stat(path, &status), 0);
	assert_int_equal(status.st_mode & 0777, 0640);
	assert_int_equal(unlink(link) || unlink(path) || rmdir(folder), 0);
	assert_int_equal(file_replace(path, NULL, "new", 3, &error), -1);
	assert_contains(error.message, "cannot write");
}

static void write_a_megabyte(struct out *out, UNUSED const void *owner)
{
	for (unsigned at = 0; at < 1024; at++)
		out_repeat(out, 'x', 1024);
	assert_true(out->capacity < 1024 * 1024);
}

TEST(a_replacement_is_written_as_it_is_made_and_a_full_disk_is_an_error)
{
	char path[] = "/tmp/rdmascope-XXXXXX";
	const struct file_content content = { write_a_megabyte };
	struct error error;
	struct stat status;

	assert_int_equal(close(mkstemp(path)), 0);
	assert_int_equal(file_replace_with(path, NULL, &content, &error), 0);
	assert_int_equal(stat(path, &status) || unlink(path), 0);
	assert_int_equal(status.st_size, 1024 * 1024);
	assert_int_equal(file_replace_with("/dev/full", NULL, &content, &error), -1);
	assert_int_equal(file_replace("/dev/full", NULL, "x", 1, &error), -1);
	assert_contains(error.message, "No space");
}

TEST(an_arena_gives_zeroed_aligned_blocks_that_do_not_overlap)
{
	struct block {
		uint8_t *bytes;
		size_t size;
	};
	AUTO(arena) struct arena arena = { 0 };
	AUTO(vector) VECTOR(struct block) blocks = { 0 };
	uint64_t seed = 1;

	for (int round = 0; round < 500; round++) {
		size_t size = 1 + random_of_any_size(&seed) % (round % 50 ? 1000 : 200000);
		uint8_t *bytes = arena_allocate(&arena, size);

		assert_int_equal((uintptr_t)bytes % sizeof(uint64_t), 0);
		assert_true(!bytes[0] && !memcmp(bytes, bytes + 1, size - 1));
		PUSH(&blocks, (struct block){ memset(bytes, round, size), size });
	}
	FOR_EACH(block, &blocks) {
		assert_int_equal(block->bytes[0], (uint8_t)(block - blocks.items));
		assert_memory_equal(block->bytes, block->bytes + 1, block->size - 1);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lines_are_the_same_however_they_were_saved),
		cmocka_unit_test(what_is_not_text_is_refused_by_name),
		cmocka_unit_test(a_missing_file_and_a_folder_say_why),
		cmocka_unit_test(replacing_keeps_the_link_and_the_mode_and_leaves_nothing_behind),
		cmocka_unit_test(a_replacement_is_written_as_it_is_made_and_a_full_disk_is_an_error),
		cmocka_unit_test(an_arena_gives_zeroed_aligned_blocks_that_do_not_overlap),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
