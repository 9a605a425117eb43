/*
 * The kernel resumes a dump by position, so rows are lost or repeated between its parts when others come and go, and
 * it walks from the start for each part, so a long dump takes quadratic time. A listing therefore tracks which ids it
 * has covered. It asks for small gaps by id, and dumps again, with the parts cut elsewhere, for large ones.
 */
#include "nldev/listing.h"

#include <string.h>

#include "nldev/fetch.h"

enum {
	SMALL_GAP = 512,	  /* ids: about what one part of a dump costs */
	MANY_ROWS = 20000,	  /* from here on, asking by id beats a dump */
	LONGEST_SEARCH = 1 << 20, /* ids without a resource, past one that blocks the dump */
	MOST_DUMPS = 8,
	WITHOUT_IDS = -1,   /* in place of an errno: the rows stand as they came */
	SPARE_PARTS = 4096, /* beyond one for each row: a dump that keeps growing ends there */
};

static struct value count_rows(struct fetch *fetch)
{
	const struct nldev_query *query = fetch->query;
	struct attribute_span counts = { 0 };

	if (query->kind != RESOURCE_QP_COUNTER && query->kind != RESOURCE_FRMR_POOL)
		nldev_get_summary(fetch->nldev, query->device, query->driver_details, &counts);
	for (struct named_number count; named_number_next(&counts, &count);)
		if (strcmp(count.name, resource_facts[query->kind].name) == 0)
			return value_of(count.number);
	return (struct value){ VALUE_UNSUPPORTED };
}

static int compare_rows(const void *left, const void *right)
{
	return COMPARE(((const struct listed *)left)->id, ((const struct listed *)right)->id);
}

static int compare_ids(const void *left, const void *right)
{
	return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

const struct listed *nldev_listing_find(const struct nldev_listing *listing, uint32_t id)
{
	if (!listing->rows.count)
		return NULL;
	return bsearch(&(struct listed){ id }, listing->rows.items, listing->rows.count, sizeof(struct listed),
		       compare_rows);
}

/* Sorts by id, and drops repeats. Gives the number of resources. */
static size_t tidy(struct nldev_listing *listing)
{
	struct listed *rows = listing->rows.items;
	size_t sorted = MIN(listing->rows.count, 1);

	while (sorted < listing->rows.count && rows[sorted - 1].id <= rows[sorted].id)
		sorted++;
	if (sorted < listing->rows.count)
		SORT(&listing->rows, compare_rows);
	KEEP_IF(row, &listing->rows, row == rows || row->id != row[-1].id);
	SORT(&listing->too_large, compare_ids);
	KEEP_IF(id, &listing->too_large,
		(id == listing->too_large.items || *id != id[-1]) && !nldev_listing_find(listing, *id));
	return listing->rows.count + listing->too_large.count;
}

/* Asks for QPs 0 and 1 of each port; with a known number, only for that one. */
static int fetch_special_qps(struct fetch *fetch, struct value number, struct scan_result *result)
{
	int code = 0;

	for (uint32_t port = 1; port <= MIN(fetch->query->device->port_count, UINT8_MAX) && !code; port++)
		code = fetch_ids(fetch,
				 (struct number_range){ qp_id(port, number.number),
							qp_id(port, value_known(number) ? number.number : 1) },
				 result);
	return code;
}

/* Whether that settled the query. A kernel too old to be asked by id, for one, does not. */
static bool fetch_one(struct fetch *fetch)
{
	struct value number = fetch->query->number;
	struct scan_result result = { 0 };

	if (fetch->query->kind == RESOURCE_QP && number.number <= 1)
		return !fetch_special_qps(fetch, number, &result) && fetch->listing->rows.count;
	return !fetch_ids(fetch, (struct number_range){ number.number, number.number }, &result) && !result.portless &&
	       !fetch->listing->too_large.count;
}

/* Goes up from an id until that many exist, or none has for the given stretch, or one turns up that needs a dump. */
static int scan_from(struct fetch *fetch, uint64_t id, size_t wanted, uint64_t stretch, struct scan_result *result)
{
	int code = 0;

	for (uint64_t barren = 0; !code && id <= UINT32_MAX && barren < stretch; id += SMALL_GAP) {
		size_t before = result->existing;

		if (result->existing >= wanted || result->portless)
			break;
		code = fetch_ids(fetch, (struct number_range){ id, MIN(id + SMALL_GAP - 1, UINT32_MAX) }, result);
		barren = result->existing > before ? 0 : barren + SMALL_GAP;
	}
	return code;
}

/* For a long, dense listing: one part of a dump to see where the ids start, and the rest by id. Whether it is whole. */
static bool fetch_dense(struct fetch *fetch, struct value count)
{
	struct dump_result start;
	struct scan_result scan = { 0 };

	if (fetch_dump(fetch, 1, &start) || start.lacks_ids || !start.rows)
		return false;
	if (fetch->query->kind == RESOURCE_QP && fetch_special_qps(fetch, (struct value){ 0 }, &scan))
		return false;
	scan.existing += start.rows;
	for (uint64_t id = (uint64_t)start.last_id + 1; scan.existing < count.number; id += SMALL_GAP) {
		bool is_sparse = id - start.last_id > 2 * scan.existing + 8 * SMALL_GAP;

		if (is_sparse || scan.portless || id + SMALL_GAP > UINT32_MAX ||
		    fetch_ids(fetch, (struct number_range){ id, id + SMALL_GAP - 1 }, &scan))
			return false;
	}
	return tidy(fetch->listing) == count.number && value_is(count_rows(fetch), count.number);
}

/* The dump cannot get past a row that fits in no part, so that one and the rest are asked for by id. */
static int fetch_past_blockage(struct fetch *fetch, const struct dump_result *dump, struct value count)
{
	struct scan_result scan = { tidy(fetch->listing) };
	size_t wanted = value_known(count) ? count.number : SIZE_MAX;
	int code = scan_from(fetch, dump->rows ? (uint64_t)dump->last_id + 1 : 0, MAX(wanted, scan.existing + 1),
			     value_known(count) ? LONGEST_SEARCH : 8 * SMALL_GAP, &scan);

	fetch->listing->unsure = !value_known(count) || tidy(fetch->listing) < wanted;
	return code;
}

/* Asks for the small gaps between covered ids, and gives the number of those that stay open. */
static size_t close_gaps(struct fetch *fetch)
{
	struct scan_result scan = { 0 };

	ranges_merge(&fetch->covered);
	for (size_t at = 1, count = fetch->covered.count; at < count; at++) {
		struct number_range gap = { fetch->covered.items[at - 1].last + 1, fetch->covered.items[at].first - 1 };

		if (gap.last - gap.first < SMALL_GAP && fetch_ids(fetch, gap, &scan))
			break;
	}
	ranges_merge(&fetch->covered);
	return fetch->covered.count - 1;
}

static bool saw_the_end(const struct fetch *fetch, const struct dump_result *dump, struct value count, bool is_first)
{
	if (fetch->query->kind == RESOURCE_QP && dump->last_id == qp_id(fetch->query->device->port_count, 1))
		return true;
	/* Rows differ in size, so room in the last part is believed at once only if no row seems to be missing. */
	return dump->ended_free && (!is_first || dump->rows >= count.number);
}

static int fetch_all(struct fetch *fetch, struct value count)
{
	for (size_t pass = 0, known = 0; pass < MOST_DUMPS; pass++) {
		struct dump_result dump;
		int code = fetch_dump(fetch, count.number + SPARE_PARTS, &dump);

		if (code || dump.lacks_ids) {
			fetch->listing->unsure = dump.stuck;
			return code ?: WITHOUT_IDS;
		}
		if (dump.stuck) {
			close_gaps(fetch);
			return fetch_past_blockage(fetch, &dump, count);
		}
		if (!dump.rows)
			return 0;
		if (saw_the_end(fetch, &dump, count, pass == 0))
			PUSH(&fetch->covered, (struct number_range){ dump.last_id, UINT32_MAX });

		size_t gaps = close_gaps(fetch), found = tidy(fetch->listing);

		if (!gaps && ranges_meet(&fetch->covered, UINT32_MAX, UINT32_MAX))
			return 0;

		/* Large rows can end parts at the same place each time. That is harmless while nothing changes. */
		struct value count_after = count_rows(fetch);

		if (count_after.number == count.number && (pass ? found == known : !gaps && value_is(count, found)))
			return 0;
		known = found;
		count = count_after;
		if ((code = netlink_reset(fetch->nldev)))
			return code;
	}
	fetch->listing->unsure = true;
	return 0;
}

int nldev_list(struct netlink *nldev, const struct nldev_query *query, struct nldev_listing *listing)
{
	struct fetch fetch = { nldev, query, listing };
	int code = 0;

	if (!value_known(query->number) || !fetch_one(&fetch)) {
		struct value count = count_rows(&fetch);
		bool try_dense = count.number >= MANY_ROWS && !value_known(query->number);

		if (!value_is(count, 0) && !(try_dense && fetch_dense(&fetch, count)))
			code = fetch_all(&fetch, count);
	}
	free(fetch.covered.items);
	if (code == WITHOUT_IDS)
		return 0;
	tidy(listing);
	return code;
}

int nldev_list_raw(struct netlink *nldev, const struct nldev_query *query, struct nldev_listing *listing)
{
	struct fetch fetch = { nldev, query, listing, .raw = true };
	struct dump_result dump;
	int code = fetch_dump(&fetch, count_rows(&fetch).number + SPARE_PARTS, &dump);

	listing->unsure = dump.stuck;
	free(fetch.covered.items);
	return code;
}

int nldev_get_raw(struct netlink *nldev, const struct nldev_query *query, const struct listed *row,
		  struct attributes *reply)
{
	union netlink_request request;

	return nldev_get(
		nldev,
		fetch_request(&(struct fetch){ nldev, query, .raw = true }, &request, row->port, value_of(row->id)),
		reply);
}

void nldev_listing_cleanup(struct nldev_listing *listing)
{
	FOR_EACH(part, &listing->parts)
		free(*part);
	free(listing->parts.items);
	free(listing->rows.items);
	free(listing->too_large.items);
	arena_cleanup(&listing->arena);
	*listing = (struct nldev_listing){ 0 };
}
