/* What a command is given: its output, the shared options, its operands, and the way to the fabric. */
#pragma once

#include "base/options.h"
#include "base/out.h"

struct global_options {
	bool demo, json, help, version;
	const char *from; /* the name of a fabric that is only a record; with --at, the next member */
	char moment[80];
	const char *at, *history, *sysroot;
};

enum { LONGEST_TIMEOUT_MS = 3600000 };

enum address_kind { ADDRESS_LID, ADDRESS_ROUTE, ADDRESS_GUID };

struct fabric_options {
	const char *config, *device, *m_key, *sm_key, *vs_key, *node_name_map;
	struct option_number port, timeout_ms, pkey_index, sm_lid, smp_window;
	int address_kind;
	bool show_keys;
	unsigned verbose, debug, show_errors;
};

struct context {
	const char *name; /* the command's, for messages */
	struct out *out, *err;
	struct global_options global;
	struct fabric_options fabric;
	int operand_count;
	char **operands;
	char **argv; /* the whole command line, as it was given */

	char local_port[72]; /* "mlx5_0/1" once a device is open, and else empty */
	bool watching;	     /* set before the fabric is opened: the demo's clock then keeps up with the real one */
	struct fabric_access *access; /* see access/fabric.h */
};

/* A line on stderr, after the command's name. The text is made safe for a terminal. */
void context_warn(struct context *context, const char *format, ...) PRINTF(2, 3);

/* The options that commands share. */
extern const struct option_row help_options[], json_options[], source_options[]; /* into struct global_options */
extern const struct option_row port_options[], diag_options[];			 /* into struct fabric_options */
