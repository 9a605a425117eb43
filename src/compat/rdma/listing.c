#include "compat/rdma/listing.h"

#include <errno.h>

#include "compat/rdma/filter.h"

struct request {
	enum resource_kind kind;
	struct row_filters filters;
	const struct ranges *wanted_qps;
	struct scope scope;
	bool raw;
};

/* One device's part of a request. */
struct job {
	struct rdma *rdma;
	const struct request *request;
	struct nldev_query query;
	struct nldev_listing listing;
	struct owners owners;
	int status;
};

static void job_cleanup(struct job *job)
{
	nldev_listing_cleanup(&job->listing);
	owners_cleanup(&job->owners);
}

static void begin_row(struct job *job, uint32_t port)
{
	struct printer *printer = &job->rdma->printer;
	const struct nldev_device *device = job->query.device;

	printer_begin_row(printer);
	if (resource_facts[job->query.kind].on_port)
		printer_link(printer, device->index, device->name, port);
	else
		printer_device(printer, device->index, device->name);
}

static void print_raw_row(struct job *job, const struct attributes *row)
{
	/* The kernel's raw reply does not repeat the port that was named. */
	begin_row(job, attributes_number(row, ATTR(PORT_INDEX)).number ?: job->request->scope.port);
	print_raw_data(&job->rdma->printer, attributes_nest(row, ATTR(RES_RAW)));
	printer_end_row(&job->rdma->printer);
}

static int check_raw(struct job *job, int code, struct error *error)
{
	AUTO(memory)
	char *reason =
		format_text("its driver, or this kernel, gives no raw %s data", resource_facts[job->query.kind].name);

	return netlink_check(job->rdma->nldev, code, REFUSALS({ EINVAL, reason }), error);
}

static int fetch_raw_row(struct job *job, const struct listed *listed, struct error *error)
{
	struct attributes reply;

	if (job->query.kind == RESOURCE_QP && !listed->port) {
		context_warn(job->rdma->context,
			     "%s: qp %u has no port yet, so only an unfiltered listing has its raw data",
			     job->query.device->name, listed->id);
		job->status = RDMA_FAILED;
		return 0;
	}

	int code = nldev_get_raw(job->rdma->nldev, &job->query, listed, &reply);

	if (!code)
		print_raw_row(job, &reply);
	return code == ENOENT ? 0 : check_raw(job, code, error);
}

static int print_row(struct job *job, const struct listed *listed, struct error *error)
{
	struct printer *printer = &job->rdma->printer;
	const struct row_filters *filters = &job->request->filters;
	struct nldev_row row;

	attributes_index(&row.attributes, listed->attributes);
	row.owner = owner_of(&job->owners, &row.attributes);
	row.wanted_qps = job->request->wanted_qps;

	int passes = filters->count ? row_filters_pass(filters, &row, &job->owners, error) : 1;

	if (passes <= 0)
		return passes;
	if (job->request->raw)
		return fetch_raw_row(job, listed, error);
	begin_row(job, listed->port);
	print_nldev_fields(printer, resource_facts[job->query.kind].fields, &row);
	if (job->query.kind == RESOURCE_MR_COUNTERS)
		printer_end_row_softly(printer);
	else
		printer_end_row(printer);
	return 0;
}

/* Those with no port come first, then each port's. */
static int print_rows(struct job *job, struct error *error)
{
	const struct scope *scope = &job->request->scope;
	uint32_t last_port = scope->only_portless ? 0 : scope->port ?: job->query.device->port_count;

	for (uint32_t port = scope->port; port <= last_port; port++)
		FOR_EACH(listed, &job->listing.rows)
			if (listed->port == port && print_row(job, listed, error))
				return -1;
	return 0;
}

/* Raw data has no ids to filter by, so it is asked for row by row. But only a dump gives it for a QP with no port. */
static bool needs_raw_dump(const struct job *job)
{
	const struct request *request = job->request;

	if (!request->raw || request->kind != RESOURCE_QP || request->filters.count || request->scope.port ||
	    request->scope.only_portless)
		return false;
	return ANY(listed, &job->listing.rows, !listed->port);
}

static int print_raw_dump(struct job *job, struct error *error)
{
	nldev_listing_cleanup(&job->listing);
	if (check_raw(job, nldev_list_raw(job->rdma->nldev, &job->query, &job->listing), error))
		return -1;
	FOR_EACH(listed, &job->listing.rows) {
		struct attributes row;

		attributes_index(&row, listed->attributes);
		print_raw_row(job, &row);
	}
	return 0;
}

static void report_gaps(struct job *job, const struct ranges *wanted_ids)
{
	const char *device = job->query.device->name, *kind = resource_facts[job->query.kind].name;

	FOR_EACH(id, &job->listing.too_large) {
		if (wanted_ids && !ranges_meet(wanted_ids, *id, *id))
			continue;
		context_warn(job->rdma->context,
			     "%s: %s %u is left out: the kernel cannot fit its QPs into one message", device, kind,
			     *id);
		job->status = RDMA_FAILED;
	}
	if (job->listing.unsure) {
		context_warn(job->rdma->context, "%s: the kernel gave no whole %s listing: some may be missing", device,
			     kind);
		job->status = RDMA_FAILED;
	}
}

static int list_device(struct rdma *rdma, const struct target *target, struct error *error)
{
	const struct request *request = target->data;
	const struct resource_facts *facts = &resource_facts[request->kind];
	const struct ranges *ids = row_filters_numbers(&request->filters, facts->id);
	AUTO(job)
	struct job job = {
		.rdma = rdma,
		.request = request,
		.query = { target->device, request->kind, rdma->printer.details > 1, .port = target->port },
		.owners = { rdma->nldev, target->device },
	};

	if (ids && ids->count == 1 && ids->items->first == ids->items->last && ids->items->first <= UINT32_MAX)
		job.query.number = value_of(ids->items->first);

	int code = nldev_list(rdma->nldev, &job.query, &job.listing);

	if (netlink_check(rdma->nldev, code, REFUSALS({ EINVAL, "this kernel, or its driver, does not track them" }),
			  error))
		return fail_within(error, "cannot list %ss", facts->name);
	if (needs_raw_dump(&job) ? print_raw_dump(&job, error) : print_rows(&job, error))
		return -1;
	report_gaps(&job, ids);
	return job.status;
}

int rdma_list(struct rdma *rdma, enum resource_kind kind, struct error *error)
{
	const struct resource_facts *facts = &resource_facts[kind];
	struct request request = { kind, .raw = rdma->raw && facts->raw_command };
	enum scope_form form = facts->on_port ? SCOPE_OR_PORTLESS : SCOPE_DEVICE;
	int status = row_filters_take(&request.filters, rdma, kind, error);

	request.wanted_qps = row_filters_numbers(&request.filters, ATTR(RES_QP));
	if (!status)
		status = rdma_scope(rdma, request.filters.scope, form, &request.scope, error);
	if (!status)
		status = rdma_each_device(rdma, &request.scope, list_device, &request);
	row_filters_cleanup(&request.filters);
	return status;
}
