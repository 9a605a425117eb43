#include "compat/rdma/filter.h"

/* In the order in which abbreviations are tried. */
const char *row_filter_names(enum resource_kind kind)
{
	static const char *const names[RESOURCE_KINDS] = {
		[RESOURCE_PD] = "dev users pid ctxn pdn",
		[RESOURCE_CQ] = "dev users poll-ctx pid cqn ctxn",
		[RESOURCE_QP] = "link lqpn rqpn pid sq-psn rq-psn type path-mig-state state pdn",
		[RESOURCE_CM_ID] = "link lqpn qp-type state ps pid src-addr src-port dst-addr dst-port cm-idn",
		[RESOURCE_MR] = "dev rkey lkey mrlen pid mrn pdn",
		[RESOURCE_CTX] = "dev pid ctxn",
		[RESOURCE_SRQ] = "dev pid srqn type pdn cqn lqpn",
		[RESOURCE_QP_COUNTER] = "link cntn lqpn pid qp-type",
		[RESOURCE_MR_COUNTERS] = "dev mrn",
		[RESOURCE_FRMR_POOL] = "dev ats access_flags vendor_key num_dma_blocks queue in_use max_in_use pinned",
	};

	return names[kind];
}

static int add_range(struct row_filter *filter, const char *item, struct error *error)
{
	const char *rest = item;
	struct number_range range = { 0 };
	bool valid = scan_rdma_number(&rest, &range.first);

	range.last = range.first;
	if (valid && *rest == '-') {
		rest++;
		valid = scan_rdma_number(&rest, &range.last);
	}
	if (!valid || *rest)
		return fail_usage(error, "'%s' is not a number or a range, such as 17, 0x1f or 17-20", item);
	if (range.first > range.last)
		return fail_usage(error, "the range '%s' runs backwards", item);
	PUSH(&filter->numbers, range);
	return 0;
}

static int add_name(struct row_filter *filter, const char *item, struct error *error)
{
	AUTO(out) struct out known = { 0 };

	for (const struct value_name *name = filter->field->names; name->name; name++) {
		if (strcasecmp(name->name, item) == 0) {
			PUSH(&filter->numbers, (struct number_range){ name->value, name->value });
			return 0;
		}
		out_printf(&known, " %s", name->name);
	}
	return fail_usage(error, "'%s' is none of:%s", item, out_string(&known));
}

/* Stored as the kernel's addresses are printed, so that any spelling matches. */
static int add_address(struct row_filter *filter, const char *item, struct error *error)
{
	int family = strchr(item, ':') ? AF_INET6 : AF_INET;
	struct socket_address address = { 0 };
	struct in6_addr bytes;

	if (inet_pton(family, item, &bytes) != 1)
		return fail_usage(error, "'%s' is not an IP address", item);
	inet_ntop(family, &bytes, address.host, sizeof(address.host));
	PUSH(&filter->addresses, address);
	return 0;
}

static int add_values(struct row_filter *filter, const char *text, struct error *error)
{
	AUTO(memory) char *list = copy_text(text);
	int (*add)(struct row_filter *, const char *, struct error *) = filter->field->type == NLDEV_ENUM ? add_name
									: filter->field->type == NLDEV_ADDRESS
										? add_address
										: add_range;

	if (!text[strspn(text, ",")])
		return fail_usage(error, "it needs a value");
	for (char *rest, *item = strtok_r(list, ",", &rest); item; item = strtok_r(NULL, ",", &rest))
		if (add(filter, item, error))
			return -1;
	ranges_merge(&filter->numbers);
	return 0;
}

static int add_filter(struct row_filters *filters, const struct nldev_field *field, const char *value,
		      struct error *error)
{
	if (ANY(earlier, filters, earlier->field == field))
		return fail_usage(error, "it is given twice: join the values with a comma");
	PUSH(filters, (struct row_filter){ field });
	return add_values(&filters->items[filters->count - 1], value, error);
}

static int take_filter(struct row_filters *filters, struct rdma *rdma, enum resource_kind kind, struct error *error)
{
	AUTO(memory) char *names = copy_text(row_filter_names(kind));
	char *rest, *name = strtok_r(names, " ", &rest);

	while (name && !rdma_accept(rdma, name))
		name = strtok_r(NULL, " ", &rest);
	if (!name)
		return fail_usage(error, "'%s' is not a filter here: these are %s", *rdma->words,
				  row_filter_names(kind));

	const struct nldev_field *field = nldev_field(resource_facts[kind].fields, name);
	const char *value = rdma_word(rdma, "a value", error);

	if (!value || (field && add_filter(filters, field, value, error)))
		return fail_within(error, "%s", name);
	if (!field && filters->scope)
		return fail_usage(error, "%s: it is given twice", name);
	if (!field)
		filters->scope = value;
	return 0;
}

int row_filters_take(struct row_filters *filters, struct rdma *rdma, enum resource_kind kind, struct error *error)
{
	while (*rdma->words)
		if (take_filter(filters, rdma, kind, error))
			return -1;
	return 0;
}

void row_filters_cleanup(struct row_filters *filters)
{
	FOR_EACH(filter, filters) {
		free(filter->numbers.items);
		free(filter->addresses.items);
	}
	free(filters->items);
}

const struct ranges *row_filters_numbers(const struct row_filters *filters, unsigned attribute)
{
	FOR_EACH(filter, filters)
		if (filter->field->attribute == attribute)
			return &filter->numbers;
	return NULL;
}

static bool allows(const struct row_filter *filter, uint64_t number)
{
	return ranges_meet(&filter->numbers, number, number);
}

static bool allows_address(const struct row_filter *filter, const struct nlattr *attribute)
{
	struct socket_address address;

	if (!attribute_address(attribute, &address))
		return false;
	return ANY(wanted, &filter->addresses, strcmp(wanted->host, address.host) == 0) || allows(filter, address.port);
}

static bool allows_any_qp(const struct row_filter *filter, struct attribute_span table)
{
	for (struct number_range qps; qp_range_next(&table, &qps);)
		if (ranges_meet(&filter->numbers, qps.first, qps.last))
			return true;
	return false;
}

static bool passes(const struct row_filter *filter, const struct nldev_row *row, struct owners *owners)
{
	const struct nlattr *attribute = attributes_get(&row->attributes, filter->field->attribute);

	switch (filter->field->type) {
	case NLDEV_OWNER:
		return row->owner.thread &&
		       (allows(filter, row->owner.thread) || allows(filter, owner_process(owners, row->owner).thread));
	case NLDEV_ADDRESS:
	case NLDEV_ADDRESS_PORT:
		return allows_address(filter, attribute);
	case NLDEV_QP_RANGES:
	case NLDEV_QP_LIST:
		return allows_any_qp(filter, span_of(attribute));
	default:
		return attribute && allows(filter, attribute_number(attribute).number);
	}
}

int row_filters_pass(const struct row_filters *filters, const struct nldev_row *row, struct owners *owners,
		     struct error *error)
{
	FOR_EACH(filter, filters) {
		if (filter->field->privileged && !attributes_get(&row->attributes, filter->field->attribute))
			return fail(error, "filtering by %s needs root, or CAP_NET_ADMIN", filter->field->key);
		if (!passes(filter, row, owners))
			return 0;
	}
	return 1;
}
