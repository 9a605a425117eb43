/* rdma resource. */
#include <errno.h>

#include "base/parse.h"
#include "compat/rdma/filter.h"
#include "compat/rdma/listing.h"

static const struct value_name kinds[] = {
	{ RESOURCE_QP, "qp" },
	{ RESOURCE_CM_ID, "cm_id" },
	{ RESOURCE_CQ, "cq" },
	{ RESOURCE_MR, "mr" },
	{ RESOURCE_PD, "pd" },
	{ RESOURCE_CTX, "ctx" },
	{ RESOURCE_SRQ, "srq" },
	{ RESOURCE_FRMR_POOL, "frmr_pools" },
	{ 0 },
};

static int print_summary(struct rdma *rdma, const struct target *target, struct error *error)
{
	struct printer *printer = &rdma->printer;
	struct attribute_span counts;

	if (netlink_check(rdma->nldev, nldev_get_summary(rdma->nldev, target->device, printer->details > 1, &counts),
			  NULL, error))
		return -1;
	printer_begin_row(printer);
	printer_numbered_device(printer, target->device->index, target->device->name);
	for (struct named_number count; named_number_next(&counts, &count);) {
		printer_foreign_key(printer, count.name);
		printer_uint(printer, NULL, count.number);
	}
	printer_end_row(printer);
	return 0;
}

static int show(struct rdma *rdma, struct error *error)
{
	struct scope scope;

	/* A lone word is a device, if one has that name. */
	if ((!rdma->words[0] || !rdma->words[1]) && !rdma_scope(rdma, rdma->words[0], SCOPE_DEVICE, &scope, error))
		return rdma_each_device(rdma, &scope, print_summary, NULL);
	if (!rdma->words[0])
		return -1;
	for (const struct value_name *kind = kinds; kind->name; kind++)
		if (rdma_accept(rdma, kind->name))
			return rdma_list(rdma, kind->value, error);
	return rdma_refuse(rdma, "a device, qp, cm_id, cq, mr, pd, ctx, srq or frmr_pools", error);
}

static int put_pool_key(struct nlmsghdr *request, const char *text, struct error *error)
{
	static const uint64_t largest[] = { UINT64_MAX, UINT64_MAX, UINT32_MAX, 1 };
	uint64_t parts[COUNT_OF(largest)];
	const char *rest = text;

	for (size_t at = 0; at < COUNT_OF(parts); at++)
		if (!scan_uint(&rest, 16, &parts[at]) || parts[at] > largest[at] ||
		    *rest++ != (at + 1 < COUNT_OF(parts) ? ':' : '\0'))
			return fail_usage(error, "'%s' is not a pool's key: VENDOR:BLOCKS:ACCESS:ATS, in hexadecimal",
					  text);

	struct nlattr *key = mnl_attr_nest_start(request, ATTR(FRMR_POOL_KEY));

	mnl_attr_put_u8(request, ATTR(FRMR_POOL_KEY_ATS), parts[3]);
	mnl_attr_put_u32(request, ATTR(FRMR_POOL_KEY_ACCESS_FLAGS), parts[2]);
	mnl_attr_put_u64(request, ATTR(FRMR_POOL_KEY_VENDOR_KEY), parts[0]);
	mnl_attr_put_u64(request, ATTR(FRMR_POOL_KEY_NUM_DMA_BLOCKS), parts[1]);
	mnl_attr_nest_end(request, key);
	return 0;
}

static int set(struct rdma *rdma, struct error *error)
{
	union netlink_request request;
	struct scope scope;
	uint32_t number;

	if (rdma_expect(rdma, "frmr_pools", error) || rdma_expect(rdma, "dev", error) ||
	    rdma_take_scope(rdma, SCOPE_DEVICE, &scope, error))
		return -1;
	nldev_request(&request, CMD(FRMR_POOLS_SET), scope.items, 0);

	bool pins = rdma_accept(rdma, "pinned");

	if (pins) {
		const char *key = rdma_word(rdma, "a pool's key", error);

		if (!key || put_pool_key(&request.header, key, error))
			return -1;
	} else if (!rdma_accept(rdma, "aging")) {
		return rdma_refuse(rdma, "aging or pinned", error);
	}
	if (rdma_number(rdma, pins ? "a count of handles" : "a period in seconds", &number, error) ||
	    rdma_expect_end(rdma, error))
		return -1;
	mnl_attr_put_u32(&request.header, pins ? ATTR(FRMR_POOL_PINNED_HANDLES) : ATTR(FRMR_POOLS_AGING_PERIOD),
			 number);
	return rdma_change_one(
		rdma, &scope, &request.header,
		REFUSALS({ EINVAL, "this kernel or its driver has no FRMR pools, or refuses that value" }));
}

static int help(struct rdma *rdma, UNUSED struct error *error)
{
	rdma_usage(rdma, "resource [show [DEV]]\n"
			 "resource show KIND [FILTER VALUE]...\n"
			 "resource set frmr_pools dev DEV {aging SECONDS | pinned KEY COUNT}\n");
	out_str(rdma->printer.out, "Kinds, and their filters:\n");
	for (const struct value_name *kind = kinds; kind->name; kind++)
		out_printf(rdma->printer.out, "  %-11s %s\n", kind->name, row_filter_names(kind->value));
	out_str(rdma->printer.out,
		"A value is a list, such as 17,20-25 or RC,UD. A link is DEV, DEV/PORT, or DEV/- for no port.\n");
	return 0;
}

int rdma_resource(struct rdma *rdma, struct error *error)
{
	return rdma_choose(rdma, VERBS({ "show", show }, { "list", show }, { "set", set }, { "help", help }), true,
			   error);
}
