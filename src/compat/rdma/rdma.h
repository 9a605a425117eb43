/* What the parts of `rdma` share: the words still to be read, the devices that they name, and the output. */
#pragma once

#include "compat/rdma/printer.h"
#include "context/context.h"
#include "nldev/client.h"

struct rdma {
	struct context *context;
	struct printer printer;
	bool raw;
	char **words; /* they end with NULL */
	struct netlink *nldev;
	struct nldev_devices devices;
	bool has_devices;
};

/* Each part returns 0, -1 with an error, or this after it has warned. */
enum { RDMA_FAILED = 1 };

/* A list ends with a zeroed one. The first whose name starts with the word wins. */
struct verb {
	const char *name;
	int (*run)(struct rdma *rdma, struct error *error);
};

#define VERBS(...) ((const struct verb[]){ __VA_ARGS__, { 0 } })

/* Takes a word and runs its verb. With no word left it runs the first, if that is to be the default. */
int rdma_choose(struct rdma *rdma, const struct verb *verbs, bool has_default, struct error *error);

bool rdma_abbreviates(const char *word, const char *name);
bool rdma_accept(struct rdma *rdma, const char *keyword); /* takes the next word if it rdma_abbreviates the keyword */
int rdma_expect(struct rdma *rdma, const char *keyword, struct error *error);
int rdma_expect_end(struct rdma *rdma, struct error *error);
int rdma_refuse(const struct rdma *rdma, const char *expected, struct error *error); /* fails on the next word */

/* Each takes the next word. The subject is for messages. */
const char *rdma_word(struct rdma *rdma, const char *subject, struct error *error);
const char *rdma_name(struct rdma *rdma, const char *subject, size_t longest, struct error *error);
int rdma_number(struct rdma *rdma, const char *subject, uint32_t *number, struct error *error);
int rdma_on_off(struct rdma *rdma, const char *subject, bool *on, struct error *error);

/* Decimal, even with a leading zero, or hexadecimal after 0x. */
bool scan_rdma_number(const char **cursor, uint64_t *number);

/* Opens the socket at first use, so that help loads no module. */
int rdma_connect(struct rdma *rdma, struct error *error);

/* Sends a change. The devices are read anew after it. */
int rdma_change(struct rdma *rdma, struct nlmsghdr *request, const struct refusal *refusals, struct error *error);

/* The devices, or ports, that a command is about. */
struct scope {
	const struct nldev_device *items;
	size_t count;
	uint32_t port;	    /* 0 for all */
	bool only_portless; /* DEV/-: the resources that have no port yet */
};

enum scope_form {
	SCOPE_DEVICE,	   /* DEV */
	SCOPE_PORT,	   /* DEV/PORT */
	SCOPE_PORTS,	   /* either, or DEV/ */
	SCOPE_OR_PORTLESS, /* any of those, or DEV/- */
};

/* A NULL text means all devices. */
int rdma_scope(struct rdma *rdma, const char *text, enum scope_form form, struct scope *scope, struct error *error);

/* These take the next word. For the second, there need be none. */
int rdma_take_scope(struct rdma *rdma, enum scope_form form, struct scope *scope, struct error *error);
int rdma_take_last_scope(struct rdma *rdma, enum scope_form form, struct scope *scope, struct error *error);

struct target {
	const struct nldev_device *device;
	uint32_t port;
	const void *data;
};

typedef int rdma_action(struct rdma *rdma, const struct target *target, struct error *error);

/* What the actions print is one array. One that fails is named on stderr, and the others still run. */
int rdma_each_device(struct rdma *rdma, const struct scope *scope, rdma_action *action, const void *data);
int rdma_each_port(struct rdma *rdma, const struct scope *scope, rdma_action *action, const void *data);

/* Sends one ready request about the scope's one device or port. */
int rdma_change_one(struct rdma *rdma, const struct scope *scope, struct nlmsghdr *request,
		    const struct refusal *refusals);

/* Prints usage, with "rdma " in front of each line. */
int rdma_usage(struct rdma *rdma, const char *lines);

int rdma_dev(struct rdma *rdma, struct error *error);
int rdma_link(struct rdma *rdma, struct error *error);
int rdma_resource(struct rdma *rdma, struct error *error);
int rdma_system(struct rdma *rdma, struct error *error);
int rdma_statistic(struct rdma *rdma, struct error *error);
int rdma_statistic_qp(struct rdma *rdma, struct error *error);
int rdma_statistic_help(struct rdma *rdma, struct error *error);
int rdma_monitor(struct rdma *rdma, struct error *error);

/* The words, as one command; and a file of commands. */
int rdma_execute(struct rdma *rdma, struct error *error);
int rdma_batch(struct rdma *rdma, const char *path, bool force, struct error *error);
