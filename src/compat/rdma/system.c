/* rdma system and rdma monitor. */
#include <errno.h>
#include <poll.h>

#include "base/escape.h"
#include "base/stop_signals.h"
#include "compat/rdma/rdma.h"

#define SETTING(name) RDMA_NLDEV_SYS_ATTR_##name

static int read_settings(struct rdma *rdma, struct attributes *settings, struct error *error)
{
	union netlink_request request;

	if (rdma_expect_end(rdma, error) || rdma_connect(rdma, error))
		return -1;
	return netlink_check(rdma->nldev,
			     nldev_get(rdma->nldev, nldev_request(&request, CMD(SYS_GET), NULL, 0), settings),
			     REFUSALS({ EINVAL, "this kernel has no RDMA system settings" }), error);
}

static int print_settings(struct rdma *rdma, struct error *error)
{
	struct printer *printer = &rdma->printer;
	struct attributes settings;

	if (read_settings(rdma, &settings, error))
		return -1;

	struct value shared = attributes_number(&settings, SETTING(NETNS_MODE));
	struct value qkey = attributes_number(&settings, SETTING(PRIVILEGED_QKEY_MODE));
	bool copy_on_fork = attributes_number(&settings, SETTING(COPY_ON_FORK)).number;

	printer_begin_rows(printer);
	printer_begin_row(printer);
	if (value_known(shared))
		printer_word(printer, "netns", shared.number ? "shared" : "exclusive");
	if (value_known(qkey))
		printer_on_off(printer, "privileged-qkey", qkey.number);
	printer_on_off(printer, "monitor", attributes_number(&settings, SETTING(MONITOR_MODE)).number);
	if (printer->json)
		printer_on_off(printer, "copy-on-fork", copy_on_fork);
	else
		out_str(printer->out, copy_on_fork ? "copy-on-fork on" : "copy-on-fork off");
	printer_end_row_softly(printer);
	printer_end_rows(printer);
	return 0;
}

static int show_settings(struct rdma *rdma, struct error *error)
{
	return rdma_choose(rdma,
			   VERBS({ "netns", print_settings }, { "privileged-qkey", print_settings },
				 { "monitor", print_settings }),
			   true, error);
}

static int set(struct rdma *rdma, unsigned setting, bool value, const struct refusal *refusals, struct error *error)
{
	union netlink_request request;

	mnl_attr_put_u8(nldev_request(&request, CMD(SYS_SET), NULL, 0), setting, value);
	return rdma_expect_end(rdma, error) ?: rdma_change(rdma, &request.header, refusals, error);
}

static int set_namespace_mode(struct rdma *rdma, struct error *error)
{
	bool shared = rdma_accept(rdma, "shared");

	if (!shared && !rdma_accept(rdma, "exclusive"))
		return rdma_refuse(rdma, "shared or exclusive", error);
	return set(rdma, SETTING(NETNS_MODE), shared,
		   REFUSALS({ EBUSY, "the mode cannot change while another network namespace exists" }), error);
}

static int set_privileged_qkey(struct rdma *rdma, struct error *error)
{
	bool on;

	if (rdma_on_off(rdma, "privileged-qkey", &on, error))
		return -1;
	return set(rdma, SETTING(PRIVILEGED_QKEY_MODE), on,
		   REFUSALS({ EINVAL, "this kernel has no privileged-qkey setting" }), error);
}

static int system_help(struct rdma *rdma, UNUSED struct error *error)
{
	return rdma_usage(rdma, "system [show]\n"
				"system set netns {shared | exclusive}\n"
				"system set privileged-qkey {on | off}\n");
}

static int change_setting(struct rdma *rdma, struct error *error)
{
	return rdma_choose(rdma,
			   VERBS({ "netns", set_namespace_mode }, { "privileged-qkey", set_privileged_qkey },
				 { "help", system_help }),
			   false, error);
}

int rdma_system(struct rdma *rdma, struct error *error)
{
	return rdma_choose(rdma, VERBS({ "show", show_settings }, { "set", change_setting }, { "help", system_help }),
			   true, error);
}

static void print_event_type(struct printer *printer, uint8_t type)
{
	static const char *const names[] = {
		[RDMA_REGISTER_EVENT] = "[REGISTER]",
		[RDMA_UNREGISTER_EVENT] = "[UNREGISTER]",
		[RDMA_NETDEV_ATTACH_EVENT] = "[NETDEV_ATTACH]",
		[RDMA_NETDEV_DETACH_EVENT] = "[NETDEV_DETACH]",
		[RDMA_RENAME_EVENT] = "[RENAME]",
		[RDMA_NETDEV_RENAME_EVENT] = "[NETDEV_RENAME]",
	};
	AUTO(memory)
	char *name = type < COUNT_OF(names) ? copy_text(names[type]) : format_text("[UNKNOWN 0x%02x]", type);

	if (printer->json)
		printer_word(printer, "event_type", name);
	else
		out_printf(printer->out, "%s\t", name);
}

static void print_event(struct printer *printer, const struct nlmsghdr *message)
{
	static const struct {
		const char *key, *label;
		unsigned attribute;
		bool is_text;
	} parts[] = {
		{ "rdma_index", "dev ", ATTR(DEV_INDEX) },     { "rdma_dev", " ", ATTR(DEV_NAME), true },
		{ "port", " port ", ATTR(PORT_INDEX) },	       { "netdev_idx", " netdev ", ATTR(NDEV_INDEX) },
		{ "netdev_name", " ", ATTR(NDEV_NAME), true },
	};
	struct attributes event;

	attributes_index(&event, span_of_message(message));
	printer_begin_row(printer);
	print_event_type(printer, attributes_number(&event, ATTR(EVENT_TYPE)).number);
	for (typeof(*parts) *part = parts; part < parts + COUNT_OF(parts); part++) {
		const struct nlattr *attribute = attributes_get(&event, part->attribute);

		if (!attribute)
			continue;
		if (printer->json && part->is_text) {
			printer_text(printer, part->key, attribute_text(attribute) ?: "");
		} else if (printer->json) {
			printer_uint(printer, part->key, attribute_number(attribute).number);
		} else {
			out_str(printer->out, part->label);
			if (part->is_text)
				out_text(printer->out, attribute_text(attribute) ?: "");
			else
				out_uint(printer->out, attribute_number(attribute).number);
		}
	}
	printer_end_row(printer);
}

static int print_queued_events(struct rdma *rdma, struct error *error)
{
	for (;;) {
		const struct nlmsghdr *message;
		int code = netlink_next(rdma->nldev, &message);

		if (message)
			print_event(&rdma->printer, message);
		else if (code == ENOBUFS)
			context_warn(rdma->context, "some events were lost: they came faster than they were read");
		else
			return code == ENOMSG ? 0 : netlink_check(rdma->nldev, code, NULL, error);
	}
}

/* Until a signal to stop comes, which is taken so that the JSON array can be closed. */
static int follow_events(struct rdma *rdma, int events, struct error *error)
{
	struct stop_signals signals;

	if (stop_signals_open(&signals, error))
		return -1;

	struct pollfd awaited[] = { { events, POLLIN }, { signals.fd, POLLIN } };
	int status = 0;

	printer_begin_rows(&rdma->printer);
	while (!awaited[1].revents && !status && !rdma->printer.out->write_errno) {
		if (poll(awaited, COUNT_OF(awaited), -1) < 0 && errno != EINTR)
			status = fail(error, "cannot wait for events: %s", strerror(errno));
		else
			status = print_queued_events(rdma, error);
		out_flush(rdma->printer.out);
	}
	printer_end_rows(&rdma->printer);
	out_flush(rdma->printer.out);
	stop_signals_close(&signals);
	return status;
}

int rdma_monitor(struct rdma *rdma, struct error *error)
{
	struct attributes settings;
	int events;

	if (rdma_accept(rdma, "help"))
		return rdma_usage(rdma, "[-j] monitor\n");
	if (read_settings(rdma, &settings, error))
		return -1;
	if (!attributes_number(&settings, SETTING(MONITOR_MODE)).number)
		return fail(error, "this kernel sends no RDMA events");

	struct netlink_source *source = netlink_source_of(rdma->nldev);

	if (netlink_check(rdma->nldev, source->operations->subscribe(source, &events), NULL, error))
		return fail_within(error, "cannot listen for events");
	out_flush(rdma->printer.out);

	int status = follow_events(rdma, events, error);

	rdma->has_devices = false;
	return status ?: netlink_check(rdma->nldev, netlink_reset(rdma->nldev), NULL, error);
}
