#include "render/work_list.h"

#include <inttypes.h>

#include "base/csv.h"
#include "diagnose/work_list.h"

#define HEADER \
	"rack,action,what_to_do,node,port,label,serial,other_node,other_port,other_label,other_serial,is,should_be," \
	"severity,cures"

#define FOR_EACH_REASON(finding, task) \
	for (const struct finding *const *finding = (task)->findings.items; \
	     finding < (task)->findings.items + (task)->reasons; finding++)

static void add_once(name_list *names, const char *name)
{
	if (!names_have(names, name))
		PUSH(names, name);
}

static name_list plan_columns_of(const struct work_list *list)
{
	name_list names = { 0 };

	FOR_EACH(task, &list->tasks)
		FOR_EACH_REASON(finding, task)
			for (size_t at = 0; (*finding)->plan_row && at < (*finding)->plan_row->column_count; at++)
				add_once(&names, (*finding)->plan_row->columns[at].name);
	return names;
}

static void print_cell(struct out *out, const char *text)
{
	out_char(out, ',');
	out_csv_text(out, text ?: "");
}

/* Prints what was collected, and empties it. */
static void print_list(struct out *out, name_list *parts, const char *between)
{
	AUTO(out) struct out text = { 0 };

	FOR_EACH(part, parts)
		out_printf(&text, "%s%s", text.used ? between : "", *part);
	print_cell(out, out_string(&text));
	parts->count = 0;
}

static void print_end(struct out *out, const struct finding_port *end)
{
	AUTO(out) struct out text = { 0 };

	if (!end) {
		out_str(out, ",,,,");
		return;
	}
	out_str(&text, end->name);
	if (end->is_name_vague)
		out_printf(&text, " (0x%016" PRIx64 ")", end->guid);
	print_cell(out, out_string(&text));
	out_char(out, ',');
	if (end->number)
		out_uint(out, end->number);

	/* A spreadsheet would take a bare 20/1 for a date. */
	AUTO(memory) char *label = end->label ? format_text("cage %s", end->label) : NULL;

	print_cell(out, label);
	print_cell(out, end->module_serial);
}

static void print_plan_column(struct out *out, const struct task *task, const char *name)
{
	AUTO(vector) name_list texts = { 0 };

	FOR_EACH_REASON(finding, task)
		for (size_t at = 0; (*finding)->plan_row && at < (*finding)->plan_row->column_count; at++)
			if (strcmp((*finding)->plan_row->columns[at].name, name) == 0)
				add_once(&texts, (*finding)->plan_row->columns[at].text);
	print_list(out, &texts, " and ");
}

static void print_task(struct out *out, const struct task *task, const name_list *plan_columns)
{
	AUTO(vector) name_list parts = { 0 };

	out_csv_text(out, task->rack ?: "");
	print_cell(out, task->action);
	print_cell(out, task->instruction);
	print_end(out, task->ends[0]);
	print_end(out, task->ends[1]);
	FOR_EACH_REASON(finding, task)
		add_once(&parts, (*finding)->is ?: (*finding)->message);
	print_list(out, &parts, " ");
	FOR_EACH_REASON(finding, task)
		if ((*finding)->should_be)
			add_once(&parts, (*finding)->should_be);
	print_list(out, &parts, " ");
	print_cell(out, severity_name(task->severity));
	FOR_EACH(finding, &task->findings)
		add_once(&parts, (*finding)->rule->name);
	print_list(out, &parts, " ");
	FOR_EACH(name, plan_columns)
		print_plan_column(out, task, *name);
	out_char(out, '\n');
}

void work_list_print_csv(struct out *out, const struct findings *findings)
{
	AUTO(work_list) struct work_list list = work_list_of(findings);
	AUTO(vector) name_list plan_columns = plan_columns_of(&list);

	out_str(out, HEADER);
	FOR_EACH(name, &plan_columns) {
		AUTO(memory) char *header = format_text("plan: %s", *name);

		print_cell(out, header);
	}
	out_char(out, '\n');
	FOR_EACH(task, &list.tasks)
		print_task(out, task, &plan_columns);
}
