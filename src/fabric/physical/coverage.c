/* What came of reading the hardware, for the last lines of a check. */
#include "fabric/physical/read.h"
#include "fabric/physical/registers.h"

static bool was_lost(const struct reading *reading)
{
	return reading->state == VALUE_TIMED_OUT || reading->status & STATUS_BUSY || reading->status == STATUS_NO_LID ||
	       reading->status == STATUS_SHARED_LID;
}

/* A split switch has port numbers that stand for nothing. */
static bool was_refused(const struct port *port, const struct reading *reading)
{
	if (reading->record == &port_map.record && !port->peer)
		return false;
	return reading->state == VALUE_UNSUPPORTED || (reading->state == VALUE_FAILED && !was_lost(reading));
}

static void count_registers(struct physical_coverage *coverage, const struct node *node)
{
	bool has_loss = false, has_refusal = false, has_any = false, lacks_any = false;

	for (const struct port *port = node->ports; port <= node->ports + node->port_count; port++) {
		for (const struct stored_reading *stored = port->readings; stored; stored = stored->next) {
			const struct reading *reading = &stored->reading;

			if (reading->record->class != CLASS_VENDOR || reading->record->id != REGISTER_ACCESS_ID ||
			    port_is_internal(port))
				continue;
			has_loss |= was_lost(reading);
			has_refusal |= was_refused(port, reading);
			*(reading->state == VALUE_NOT_IN_FILE ? &lacks_any : &has_any) = true;
		}
	}
	coverage->partly_read += has_loss;
	coverage->refusing_registers += has_refusal;
	coverage->registers_not_in_file += lacks_any && !has_any;
}

void physical_coverage_add(struct physical_coverage *coverage, const struct node *node)
{
	struct reading info = register_at(node->ports, &general_info.record);

	if (info.state == VALUE_NOT_IN_FILE) {
		coverage->not_in_file++;
	} else if (!node_takes_vendor_mads(node)) {
		coverage->of_other_vendors++;
	} else if (reading_ok(&info)) {
		coverage->answered++;
		coverage->without_registers += !node_has_registers(node);
		count_registers(coverage, node);
	} else if (info.status == STATUS_NO_LID || info.status == STATUS_SHARED_LID) {
		coverage->unreachable++;
	} else if (was_lost(&info)) {
		coverage->silent++;
	} else if (info.state != VALUE_NOT_ASKED) {
		coverage->refusing++;
	}
}

struct physical_coverage fabric_physical_coverage(const struct fabric *fabric)
{
	struct physical_coverage coverage = { 0 };

	FOR_EACH_NODE(node, fabric)
		if (node->kind != NODE_AGGREGATION && !node->ports[0].is_left_out)
			physical_coverage_add(&coverage, node);
	return coverage;
}

void physical_coverage_describe(struct out *text, const struct physical_coverage *coverage, bool wants_registers)
{
	const struct {
		unsigned count;
		const char *one, *many, *rest;
	} clauses[] = {
		{ coverage->silent, "does", "do", "not answer vendor MADs, and may want --vs_key" },
		{ coverage->refusing, "refuses", "refuse", "vendor MADs" },
		{ coverage->unreachable, "has", "have", "no usable LID" },
		{ coverage->not_in_file, "has", "have", "no vendor data in the file" },
		{ coverage->of_other_vendors, "is", "are", "not NVIDIA's" },
		{ wants_registers ? coverage->registers_not_in_file : 0, "has", "have",
		  "only firmware in the file (see snapshot --physical)" },
		{ wants_registers ? coverage->without_registers : 0, "is", "are", "too old to give registers in-band" },
		{ coverage->partly_read, "has", "have", "left some registers unanswered" },
		{ coverage->refusing_registers, "refuses", "refuse", "some registers" },
	};
	size_t start = text->used;

	for (size_t at = 0; at < COUNT_OF(clauses); at++) {
		unsigned count = clauses[at].count;

		if (count)
			out_printf(text, "%s%u node%s %s %s", text->used > start ? "; " : "", count, plural(count),
				   count == 1 ? clauses[at].one : clauses[at].many, clauses[at].rest);
	}
}
