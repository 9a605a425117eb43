#include "base/parse.h"
#include "compat/rdma/rdma.h"

bool rdma_abbreviates(const char *word, const char *name)
{
	return *word && strncmp(word, name, strlen(word)) == 0;
}

bool rdma_accept(struct rdma *rdma, const char *keyword)
{
	bool matches = *rdma->words && rdma_abbreviates(*rdma->words, keyword);

	rdma->words += matches;
	return matches;
}

int rdma_refuse(const struct rdma *rdma, const char *expected, struct error *error)
{
	if (*rdma->words)
		return fail_usage(error, "unknown word '%s': expected %s", *rdma->words, expected);
	return fail_usage(error, "the command is incomplete: expected %s", expected);
}

int rdma_choose(struct rdma *rdma, const struct verb *verbs, bool has_default, struct error *error)
{
	AUTO(out) struct out choices = { 0 };

	if (has_default && !*rdma->words)
		return verbs->run(rdma, error);
	for (const struct verb *verb = verbs; verb->name; verb++)
		if (rdma_accept(rdma, verb->name))
			return verb->run(rdma, error);
	for (const struct verb *verb = verbs; verb->name; verb++)
		out_printf(&choices, "%s%s", verb == verbs ? "" : verb[1].name ? ", " : " or ", verb->name);
	return rdma_refuse(rdma, out_string(&choices), error);
}

int rdma_expect(struct rdma *rdma, const char *keyword, struct error *error)
{
	return rdma_accept(rdma, keyword) ? 0 : rdma_refuse(rdma, keyword, error);
}

int rdma_expect_end(struct rdma *rdma, struct error *error)
{
	return *rdma->words ? fail_usage(error, "unexpected word '%s'", *rdma->words) : 0;
}

const char *rdma_word(struct rdma *rdma, const char *subject, struct error *error)
{
	if (*rdma->words)
		return *rdma->words++;
	rdma_refuse(rdma, subject, error);
	return NULL;
}

const char *rdma_name(struct rdma *rdma, const char *subject, size_t longest, struct error *error)
{
	const char *name = rdma_word(rdma, subject, error);

	/* The kernel lets a device be renamed to a/b, and then cannot list /sys/class/infiniband. */
	if (!name || (*name && strlen(name) <= longest && !strchr(name, '/')))
		return name;
	error_set(error, ERROR_USAGE, "%s has 1 to %zu bytes and no slash, unlike '%s'", subject, longest, name);
	return NULL;
}

bool scan_rdma_number(const char **cursor, uint64_t *number)
{
	return scan_uint(cursor, strncasecmp(*cursor, "0x", 2) == 0 ? 16 : 10, number);
}

int rdma_number(struct rdma *rdma, const char *subject, uint32_t *number, struct error *error)
{
	const char *word = rdma_word(rdma, subject, error), *rest = word;
	uint64_t wide;

	if (!word)
		return -1;
	if (!scan_rdma_number(&rest, &wide) || *rest || wide > UINT32_MAX)
		return fail_usage(error, "%s is one number from 0 to %u, unlike '%s'", subject, UINT32_MAX, word);
	*number = wide;
	return 0;
}

int rdma_on_off(struct rdma *rdma, const char *subject, bool *on, struct error *error)
{
	*on = rdma_accept(rdma, "on");
	if (*on || rdma_accept(rdma, "off"))
		return 0;
	rdma_refuse(rdma, "on or off", error);
	return fail_within(error, "%s", subject);
}

int rdma_usage(struct rdma *rdma, const char *lines)
{
	for (const char *line = lines, *end; (end = strchr(line, '\n')); line = end + 1)
		out_printf(rdma->printer.out, "%s rdma %.*s\n", line == lines ? "Usage:" : "      ", (int)(end - line),
			   line);
	return 0;
}
