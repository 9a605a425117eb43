/* rdma statistic qp: sets of counters that QPs are bound to, by hand or by a port's auto mode. */
#include <errno.h>

#include "compat/rdma/listing.h"
#include "nldev/listing.h"

static const struct value_name criteria[] = {
	{ RDMA_COUNTER_MASK_QP_TYPE, "type" },
	{ RDMA_COUNTER_MASK_PID, "pid" },
	{ 0 },
};

static struct nlmsghdr *qp_request(union netlink_request *room, unsigned command, const struct target *target,
				   enum rdma_nl_counter_mode mode)
{
	struct nlmsghdr *request = nldev_request(room, command, target->device, target->port);

	mnl_attr_put_u32(request, ATTR(STAT_RES), ATTR(RES_QP));
	mnl_attr_put_u32(request, ATTR(STAT_MODE), mode);
	return request;
}

static int show(struct rdma *rdma, struct error *error)
{
	if (rdma_accept(rdma, "help"))
		return rdma_statistic_help(rdma, error);
	if (rdma->words[0] && !rdma->words[1])
		rdma_accept(rdma, "link"); /* on its own, it means all */
	return rdma_list(rdma, RESOURCE_QP_COUNTER, error);
}

static void describe_mode(struct out *text, const struct attributes *reply)
{
	uint64_t mask = attributes_number(reply, ATTR(STAT_AUTO_MODE_MASK)).number;
	char separator = ' ';

	out_str(text, "qp auto");
	if (!mask || !value_is(attributes_number(reply, ATTR(STAT_MODE)), RDMA_COUNTER_MODE_AUTO)) {
		out_str(text, " off");
		return;
	}
	for (const struct value_name *criterion = criteria; criterion->name; criterion++) {
		if (mask & criterion->value) {
			out_printf(text, "%c%s", separator, criterion->name);
			separator = ',';
		}
	}
	out_printf(text, " on optional-counters %s",
		   attributes_number(reply, ATTR(STAT_OPCOUNTER_ENABLED)).number ? "on" : "off");
}

static int print_mode(struct rdma *rdma, const struct target *target, struct error *error)
{
	AUTO(out) struct out text = { 0 };
	union netlink_request request;
	struct attributes reply;
	/* With any mode in the request, the kernel answers with the port's. */
	int code =
		nldev_get(rdma->nldev, qp_request(&request, CMD(STAT_GET), target, RDMA_COUNTER_MODE_MANUAL), &reply);

	if (netlink_check(rdma->nldev, code, REFUSALS({ EINVAL, "this kernel has no QP counters" }), error))
		return -1;
	describe_mode(&text, &reply);
	printer_begin_row(&rdma->printer);
	printer_link(&rdma->printer, target->device->index, target->device->name, target->port);
	printer_text(&rdma->printer, "mode", out_string(&text));
	printer_end_row(&rdma->printer);
	return 0;
}

static int show_modes(struct rdma *rdma, struct error *error)
{
	struct scope scope;

	return rdma_take_last_scope(rdma, SCOPE_PORTS, &scope, error) ?: rdma_each_port(rdma, &scope, print_mode, NULL);
}

static int mode(struct rdma *rdma, struct error *error)
{
	return rdma_choose(rdma, VERBS({ "link", show_modes }, { "help", rdma_statistic_help }), true, error);
}

struct auto_mode {
	uint32_t mask;
	struct value optional_counters;
};

static int take_criteria(struct rdma *rdma, uint32_t *mask, struct error *error)
{
	const char *word = rdma_word(rdma, "type, pid or off", error);

	if (!word)
		return -1;

	AUTO(memory) char *list = copy_text(word);

	for (char *rest = list, *name; (name = strsep(&rest, ","));) {
		const struct value_name *criterion = criteria;

		while (criterion->name && strcmp(criterion->name, name) != 0)
			criterion++;
		if (!criterion->name)
			return fail_usage(error, "unknown auto mode '%s': expected type, pid or off", name);
		*mask |= criterion->value;
	}
	return rdma_expect(rdma, "on", error);
}

static int take_auto_mode(struct rdma *rdma, struct auto_mode *mode, struct error *error)
{
	bool on;

	if (rdma_expect(rdma, "auto", error) || (!rdma_accept(rdma, "off") && take_criteria(rdma, &mode->mask, error)))
		return -1;
	if (rdma_accept(rdma, "optional-counters")) {
		if (rdma_on_off(rdma, "optional-counters", &on, error))
			return -1;
		mode->optional_counters = value_of(on);
	}
	return rdma_expect_end(rdma, error);
}

static int send_auto_mode(struct rdma *rdma, const struct target *target, uint32_t mask, struct value optional_counters)
{
	union netlink_request room;
	struct nlmsghdr *request = qp_request(&room, CMD(STAT_SET), target, RDMA_COUNTER_MODE_AUTO);

	mnl_attr_put_u32(request, ATTR(STAT_AUTO_MODE_MASK), mask);
	if (value_known(optional_counters))
		mnl_attr_put_u8(request, ATTR(STAT_OPCOUNTER_ENABLED), optional_counters.number);
	return netlink_change(rdma->nldev, request);
}

static int set_auto_mode(struct rdma *rdma, const struct target *target, struct error *error)
{
	const struct auto_mode *mode = target->data;
	int code = send_auto_mode(rdma, target, mode->mask, mode->optional_counters);

	/* A kernel that does not know the attribute has them off anyway. */
	if (code == EINVAL && value_is(mode->optional_counters, 0))
		code = send_auto_mode(rdma, target, mode->mask, (struct value){ 0 });
	return netlink_check(rdma->nldev, code,
			     REFUSALS({ EOPNOTSUPP, "its driver has no counters for QPs" },
				      { EBUSY, "the mode cannot change while QPs are bound to counters" },
				      { mode->optional_counters.number ? EINVAL : 0,
					"this kernel has no optional-counters for QPs" }),
			     error);
}

static int set_on_link(struct rdma *rdma, struct error *error)
{
	struct auto_mode mode = { 0 };
	struct scope scope;

	if (!rdma->words[0] || !rdma->words[1])
		return show_modes(rdma, error);
	if (rdma_take_scope(rdma, SCOPE_PORTS, &scope, error) || take_auto_mode(rdma, &mode, error))
		return -1;
	return rdma_each_port(rdma, &scope, set_auto_mode, &mode);
}

static int set(struct rdma *rdma, struct error *error)
{
	return rdma_choose(rdma, VERBS({ "link", set_on_link }, { "help", rdma_statistic_help }), false, error);
}

struct binding {
	struct value qp, counter;
};

static int take_binding(struct rdma *rdma, struct scope *scope, struct binding *binding, struct error *error)
{
	if (rdma_take_scope(rdma, SCOPE_PORT, scope, error))
		return -1;
	while (*rdma->words) {
		bool is_qp = !value_known(binding->qp) && rdma_accept(rdma, "lqpn");
		uint32_t number;

		if (!is_qp && (value_known(binding->counter) || !rdma_accept(rdma, "cntn")))
			return rdma_expect_end(rdma, error);
		if (rdma_number(rdma, is_qp ? "lqpn" : "cntn", &number, error))
			return -1;
		*(is_qp ? &binding->qp : &binding->counter) = value_of(number);
	}
	return 0;
}

static int send_binding(struct rdma *rdma, unsigned command, const struct target *target, struct binding binding)
{
	union netlink_request room;
	struct nlmsghdr *request = qp_request(&room, command, target, RDMA_COUNTER_MODE_MANUAL);

	mnl_attr_put_u32(request, ATTR(RES_LQPN), binding.qp.number);
	if (value_known(binding.counter))
		mnl_attr_put_u32(request, ATTR(STAT_COUNTER_ID), binding.counter.number);
	return netlink_change(rdma->nldev, request);
}

#define NO_SUCH_PAIR "there is no such QP or counter"
#define NO_BINDING "its driver cannot bind QPs to counters"

static int bind_qp(struct rdma *rdma, const struct target *target, struct error *error)
{
	int code = send_binding(rdma, CMD(STAT_SET), target, *(const struct binding *)target->data);

	return netlink_check(rdma->nldev, code,
			     REFUSALS({ ENOENT, NO_SUCH_PAIR }, { EOPNOTSUPP, NO_BINDING },
				      { ENOMEM, NO_BINDING ", has none left, or the port has an auto mode" },
				      { EINVAL, "the QP is bound already or on another port, or an auto mode is on" }),
			     error);
}

static int check_unbinding(struct rdma *rdma, int code, struct error *error)
{
	return netlink_check(rdma->nldev, code,
			     REFUSALS({ ENOENT, NO_SUCH_PAIR }, { EOPNOTSUPP, NO_BINDING },
				      { EINVAL, "the QP is not bound to that counter by hand" }),
			     error);
}

static int unbind_all(struct rdma *rdma, const struct target *target, struct value counter, struct error *error)
{
	struct nldev_query query = { target->device, RESOURCE_QP_COUNTER, .number = counter, .port = target->port };
	AUTO(nldev_listing) struct nldev_listing listing = { 0 };
	struct attributes row;

	if (netlink_check(rdma->nldev, nldev_list(rdma->nldev, &query, &listing), NULL, error))
		return -1;

	const struct listed *listed = nldev_listing_find(&listing, counter.number);

	if (!listed && !nldev_listing_is_whole(&listing))
		return fail(error, "the kernel cannot list the counter's QPs: unbind each with lqpn");
	if (!listed || listed->port != target->port)
		return fail(error, "it has no counter %u", (unsigned)counter.number);
	attributes_index(&row, listed->attributes);

	struct attribute_span table = attributes_nest(&row, ATTR(RES_QP));

	for (struct number_range qps; qp_range_next(&table, &qps);) {
		int code = send_binding(rdma, CMD(STAT_DEL), target, (struct binding){ value_of(qps.first), counter });

		if (code != ENOENT && check_unbinding(rdma, code, error))
			return -1;
	}
	return 0;
}

static int unbind_qps(struct rdma *rdma, const struct target *target, struct error *error)
{
	const struct binding *binding = target->data;

	if (!value_known(binding->qp))
		return unbind_all(rdma, target, binding->counter, error);
	return check_unbinding(rdma, send_binding(rdma, CMD(STAT_DEL), target, *binding), error);
}

static int change_binding(struct rdma *rdma, bool binds, struct error *error)
{
	struct binding binding = { 0 };
	struct scope scope;

	if (rdma_accept(rdma, "help"))
		return rdma_statistic_help(rdma, error);
	if (rdma_expect(rdma, "link", error) || take_binding(rdma, &scope, &binding, error))
		return -1;
	if (!value_known(binds ? binding.qp : binding.counter))
		return rdma_refuse(rdma, binds ? "lqpn" : "cntn", error);
	return rdma_each_port(rdma, &scope, binds ? bind_qp : unbind_qps, &binding);
}

static int bind_command(struct rdma *rdma, struct error *error)
{
	return change_binding(rdma, true, error);
}

static int unbind_command(struct rdma *rdma, struct error *error)
{
	return change_binding(rdma, false, error);
}

int rdma_statistic_qp(struct rdma *rdma, struct error *error)
{
	return rdma_choose(rdma,
			   VERBS({ "show", show }, { "list", show }, { "mode", mode }, { "set", set },
				 { "bind", bind_command }, { "unbind", unbind_command },
				 { "help", rdma_statistic_help }),
			   true, error);
}
