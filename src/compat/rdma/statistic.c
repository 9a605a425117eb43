/* rdma statistic, for ports and memory regions. */
#include <errno.h>

#include "compat/rdma/listing.h"
#include "compat/rdma/row.h"

#define NO_OPTIONAL_COUNTERS "its driver has no hardware counters, or this kernel no optional ones"

int rdma_statistic_help(struct rdma *rdma, UNUSED struct error *error)
{
	return rdma_usage(
		rdma,
		"statistic [show [link DEV[/PORT]]]\n"
		"statistic mr [dev DEV] [mrn N]\n"
		"statistic mode [supported] [link DEV[/PORT]]\n"
		"statistic set link DEV/PORT optional-counters NAME[,NAME]...\n"
		"statistic unset link DEV/PORT optional-counters\n"
		"statistic qp [show [link DEV[/PORT]] [cntn N] [lqpn N] [pid N] [qp-type TYPE]]\n"
		"statistic qp mode [link DEV[/PORT]]\n"
		"statistic qp set link DEV[/PORT] auto {type | pid | type,pid} on [optional-counters {on | off}]\n"
		"statistic qp set link DEV[/PORT] auto off\n"
		"statistic qp bind link DEV/PORT lqpn N [cntn N]\n"
		"statistic qp unbind link DEV/PORT cntn N [lqpn N]\n");
}

static int print_port_counters(struct rdma *rdma, const struct target *target, struct error *error)
{
	struct attribute_span counters;
	int code = nldev_get_port_counters(rdma->nldev, target->device, target->port, &counters);

	if (netlink_check(rdma->nldev, code, REFUSALS({ EINVAL, "its driver has no hardware counters" }), error))
		return -1;
	printer_begin_row(&rdma->printer);
	printer_unnumbered_link(&rdma->printer, target->device->name, target->port);
	print_hardware_counters(&rdma->printer, counters);
	printer_end_row(&rdma->printer);
	return 0;
}

static int show_ports(struct rdma *rdma, struct error *error)
{
	struct scope scope;

	return rdma_take_last_scope(rdma, SCOPE_PORTS, &scope, error)
		       ?: rdma_each_port(rdma, &scope, print_port_counters, NULL);
}

static int show_mrs(struct rdma *rdma, struct error *error)
{
	return rdma_list(rdma, RESOURCE_MR_COUNTERS, error);
}

static int show(struct rdma *rdma, struct error *error)
{
	return rdma_choose(rdma, VERBS({ "link", show_ports }, { "mr", show_mrs }, { "help", rdma_statistic_help }),
			   true, error);
}

struct optional_counter {
	const char *name;
	uint32_t index;
	bool enabled;
};

static int read_counter_status(struct rdma *rdma, const struct target *target, struct attribute_span *table,
			       struct error *error)
{
	union netlink_request request;
	struct attributes reply;
	int code = nldev_get(rdma->nldev, nldev_request(&request, CMD(STAT_GET_STATUS), target->device, target->port),
			     &reply);

	*table = attributes_nest(&reply, ATTR(STAT_HWCOUNTERS));
	return netlink_check(rdma->nldev, code, REFUSALS({ EINVAL, NO_OPTIONAL_COUNTERS }), error);
}

static bool optional_counter_next(struct attribute_span *table, struct optional_counter *counter)
{
	for (struct attributes entry; attributes_next_entry(table, &entry);) {
		struct value enabled = attributes_number(&entry, ATTR(STAT_HWCOUNTER_DYNAMIC));

		*counter = (struct optional_counter){ attributes_text(&entry, ATTR(STAT_HWCOUNTER_ENTRY_NAME)),
						      attributes_number(&entry, ATTR(STAT_HWCOUNTER_INDEX)).number,
						      enabled.number };
		if (counter->name && value_known(enabled))
			return true;
	}
	return false;
}

static int print_optional_counters(struct rdma *rdma, const struct target *target, struct error *error)
{
	struct printer *printer = &rdma->printer;
	bool all = *(const bool *)target->data;
	const char *key = all ? "supported optional-counters" : "optional-counters";
	const char *indent = printer->oneline ? "\\    " : "\n    ";
	AUTO(memory) char *opening = format_text("%s %s", key, indent), *separator = format_text(",%s", indent);
	struct printer_list list = { printer, key, opening, separator, "" };
	struct attribute_span table;

	if (read_counter_status(rdma, target, &table, error))
		return -1;
	for (struct optional_counter counter; optional_counter_next(&table, &counter);) {
		if (!all && !counter.enabled)
			continue;
		if (!list.count) {
			printer_begin_row(printer);
			printer_unnumbered_link(printer, target->device->name, target->port);
			printer_list_begin(&list);
		}
		printer_list_text(&list, counter.name);
	}
	if (list.count) {
		printer_list_end(&list);
		printer_end_row(printer);
	}
	return 0;
}

static int show_optional(struct rdma *rdma, bool all, struct error *error)
{
	struct scope scope;

	return rdma_take_last_scope(rdma, SCOPE_PORTS, &scope, error)
		       ?: rdma_each_port(rdma, &scope, print_optional_counters, &all);
}

static int show_enabled(struct rdma *rdma, struct error *error)
{
	return show_optional(rdma, false, error);
}

static int show_supported_on(struct rdma *rdma, struct error *error)
{
	return show_optional(rdma, true, error);
}

static int show_supported(struct rdma *rdma, struct error *error)
{
	return rdma_choose(rdma, VERBS({ "link", show_supported_on }, { "help", rdma_statistic_help }), true, error);
}

static int mode(struct rdma *rdma, struct error *error)
{
	return rdma_choose(rdma,
			   VERBS({ "link", show_enabled }, { "show", show_enabled }, { "supported", show_supported },
				 { "help", rdma_statistic_help }),
			   true, error);
}

static int put_counter_index(struct nlmsghdr *request, struct attribute_span table, const char *name,
			     struct error *error)
{
	AUTO(out) struct out known = { 0 };

	for (struct optional_counter counter; optional_counter_next(&table, &counter);) {
		if (strcmp(counter.name, name) == 0)
			return mnl_attr_put_u32_check(request, sizeof(union netlink_request),
						      ATTR(STAT_HWCOUNTER_INDEX), counter.index)
				       ? 0
				       : fail(error, "too many counters are named");
		out_printf(&known, "%s%s", known.used ? "," : "", counter.name);
	}
	return fail(error, "no optional counter is named '%s': it has %s", name,
		    known.used ? out_string(&known) : "none");
}

/* Those named are switched on, and all others off. */
static int enable_counters(struct rdma *rdma, const struct target *target, struct error *error)
{
	AUTO(memory) char *names = copy_text(target->data);
	union netlink_request room;
	struct nlmsghdr *request = nldev_request(&room, CMD(STAT_SET), target->device, target->port);
	struct nlattr *indexes = mnl_attr_nest_start(request, ATTR(STAT_HWCOUNTERS));
	struct attribute_span table = { 0 };

	if (*names && read_counter_status(rdma, target, &table, error))
		return -1;
	for (char *rest, *name = strtok_r(names, ",", &rest); name; name = strtok_r(NULL, ",", &rest))
		if (put_counter_index(request, table, name, error))
			return -1;
	mnl_attr_nest_end(request, indexes);
	return rdma_change(rdma, request, REFUSALS({ EINVAL, NO_OPTIONAL_COUNTERS }), error);
}

static int change_optional(struct rdma *rdma, bool takes_names, struct error *error)
{
	const char *names = "";
	struct scope scope;

	if (rdma_accept(rdma, "help"))
		return rdma_statistic_help(rdma, error);
	if (rdma_expect(rdma, "link", error) || rdma_take_scope(rdma, SCOPE_PORT, &scope, error) ||
	    rdma_expect(rdma, "optional-counters", error) ||
	    (takes_names && !(names = rdma_word(rdma, "the counters' names", error))) || rdma_expect_end(rdma, error))
		return -1;
	if (takes_names && !names[strspn(names, ",")])
		return fail_usage(error, "no counter is named; 'statistic unset' switches them all off");
	return rdma_each_port(rdma, &scope, enable_counters, names);
}

static int set(struct rdma *rdma, struct error *error)
{
	return change_optional(rdma, true, error);
}

static int unset(struct rdma *rdma, struct error *error)
{
	return change_optional(rdma, false, error);
}

int rdma_statistic(struct rdma *rdma, struct error *error)
{
	return rdma_choose(rdma,
			   VERBS({ "show", show }, { "list", show }, { "help", rdma_statistic_help },
				 { "qp", rdma_statistic_qp }, { "mr", show_mrs }, { "mode", mode }, { "set", set },
				 { "unset", unset }),
			   true, error);
}
