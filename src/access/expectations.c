#include "access/expectations.h"

#include "host/saved.h"

int expectations_read(struct expectations *expectations, const struct option_list *texts, const char *like_path,
		      struct error *error)
{
	if (expectations_parse(expectations, texts, error))
		return -1;
	if (!like_path)
		return 0;

	AUTO(host) struct host *good = host_read_saved(like_path, error);

	return !good || expectations_take(expectations, good, like_path, error) ? fail_within(error, "--expect-like")
										: 0;
}
