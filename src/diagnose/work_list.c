#include "diagnose/work_list.h"

#include <string.h>
#include <uthash.h>

/* The first task that has to do with a port, or that carries out a repair. */
struct claim {
	struct claim_key {
		uint64_t subject; /* a node's GUID, or the address of a repair */
		uint32_t port, is_cabling;
	} key;
	struct task *task;
	UT_hash_handle hh;
};

struct builder {
	VECTOR(struct task *) tasks;
	struct claim *claims;
	struct arena arena;
};

static struct claim_key key_of_port(const struct finding *finding, const struct finding_port *port)
{
	return (struct claim_key){ port->guid, port->number, finding->rule->is_cabling };
}

static struct task *task_with(const struct builder *builder, struct claim_key key)
{
	struct claim *claim;

	HASH_FIND(hh, builder->claims, &key, sizeof(key), claim);
	return claim ? claim->task : NULL;
}

static void claim(struct builder *builder, struct claim_key key, struct task *task)
{
	if (!key.subject || task_with(builder, key))
		return;

	struct claim *added = arena_allocate(&builder->arena, sizeof(*added));

	*added = (struct claim){ key, task };
	HASH_ADD(hh, builder->claims, key, sizeof(key), added);
}

/* Of the faults that are not in the cabling, only those of one cable are mended together. */
static bool shares_work(const struct finding *finding, const struct finding_port *port)
{
	return port->number && (finding->rule->is_cabling || finding->is_link);
}

static void add_finding(struct task *task, const struct finding *finding)
{
	if (task->findings.count && task->findings.items[task->findings.count - 1] == finding)
		return;
	PUSH(&task->findings, finding);
	task->severity = MAX(task->severity, finding->severity);
}

static void add_reason(struct builder *builder, struct task *task, const struct finding *finding)
{
	add_finding(task, finding);
	task->reasons++;
	FOR_EACH(port, &finding->ports)
		if (shares_work(finding, port))
			claim(builder, key_of_port(finding, port), task);
}

static struct task *add_task(struct builder *builder, struct task task)
{
	struct task *added = arena_allocate(&builder->arena, sizeof(*added));

	*added = task;
	PUSH(&builder->tasks, added);
	return added;
}

static void add_repair(struct builder *builder, const struct finding *finding)
{
	const struct repair *repair = finding->repair;
	struct claim_key key = { (uintptr_t)repair, UINT32_MAX };
	struct task *task = task_with(builder, key);

	if (!task) {
		task = add_task(builder, (struct task){ repair->action,
							repair->instruction,
							repair->rack,
							{ &repair->ends[0], &repair->ends[1] } });
		claim(builder, key, task);
	}
	add_reason(builder, task, finding);
}

/* A finding about several cables is listed with each task that mends one of them. */
static bool join_tasks(struct builder *builder, const struct finding *finding)
{
	bool has_joined = false;

	FOR_EACH(port, &finding->ports) {
		struct task *task = shares_work(finding, port) ? task_with(builder, key_of_port(finding, port)) : NULL;

		if (task)
			add_finding(task, finding);
		has_joined |= task != NULL;
	}
	return has_joined;
}

static void add_check(struct builder *builder, const struct finding *finding, const struct finding_port *one,
		      const struct finding_port *other)
{
	struct task task = { finding->action ?: "check", finding->advice, finding->rack, { one, other } };

	add_reason(builder, add_task(builder, task), finding);
}

static void add_other(struct builder *builder, const struct finding *finding)
{
	const struct finding_port *ports = finding->ports.items;
	bool has_two_ends = finding_subjects(finding) == 2 &&
			    (finding->is_link || finding->action || ports[0].guid != ports[1].guid);

	if (join_tasks(builder, finding))
		return;
	if (!finding->is_work_at_each)
		add_check(builder, finding, ports, has_two_ends ? ports + 1 : NULL);
	for (size_t at = 0; finding->is_work_at_each && at < finding->ports.count; at++)
		add_check(builder, finding, &ports[at], NULL);
}

/* Where the work is: at a switch if it can be, and for a move at the end that the plug goes to. */
static const struct finding_port *place_of(const struct task *task)
{
	static const struct finding_port whole_fabric = { .name = "" };
	const struct finding_port *first = task->ends[0], *second = task->ends[1];

	if (second && second->is_switch && (!first->is_switch || strcmp(task->action, "move") == 0))
		return second;
	return first ?: &whole_fabric;
}

static int compare_tasks(const void *left, const void *right)
{
	const struct task *a = left, *b = right;
	const struct finding_port *here = place_of(a), *there = place_of(b);
	int by_rack = COMPARE(!a->rack, !b->rack) ?: strverscmp(a->rack ?: "", b->rack ?: "");
	int by_node = strverscmp(here->name, there->name) ?: COMPARE(here->guid, there->guid);
	int by_port = COMPARE(here->number, there->number);

	return by_rack ?: by_node ?: by_port ?: COMPARE(a->findings.items[0]->order, b->findings.items[0]->order);
}

/* It is the cause of what only sees that something is odd, so it comes first. */
static bool knows_the_cabling(const struct finding *finding)
{
	return finding->rule->is_cabling && finding->is;
}

static void add_others(struct builder *builder, const struct findings *findings, bool know_the_cabling)
{
	FOR_EACH(finding, &findings->list)
		if (!(*finding)->repair && (*finding)->severity > SEVERITY_INFO &&
		    knows_the_cabling(*finding) == know_the_cabling)
			add_other(builder, *finding);
}

struct work_list work_list_of(const struct findings *findings)
{
	struct builder builder = { 0 };
	struct work_list list = { 0 };

	FOR_EACH(finding, &findings->list)
		if ((*finding)->repair)
			add_repair(&builder, *finding);
	add_others(&builder, findings, true);
	add_others(&builder, findings, false);
	FOR_EACH(task, &builder.tasks)
		PUSH(&list.tasks, **task);
	free(builder.tasks.items);
	HASH_CLEAR(hh, builder.claims);
	arena_cleanup(&builder.arena);
	SORT(&list.tasks, compare_tasks);
	return list;
}

void work_list_cleanup(struct work_list *list)
{
	FOR_EACH(task, &list->tasks)
		free(task->findings.items);
	free(list->tasks.items);
}
