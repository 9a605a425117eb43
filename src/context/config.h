/* ibdiag.conf: the defaults that the old tools and ours share. */
#pragma once

#include "context/context.h"

struct config {
	char device[64]; /* empty for any */
	uint64_t port, timeout_ms, m_key, sa_key, vs_key;
	bool no_mlnx_port_info; /* MLX_EPI=false: sweeps do not ask for the vendor attribute that tells FDR10 */
};

/* Reads the file that -z names, or else the system's if there is one, and puts the options over it. May prompt. */
int config_load(struct context *context, struct config *config, struct error *error);

/* A word in place of the key asks for it, which keeps it out of the shell's history and the process list. */
int config_take_key(const char *option, const char *prompt, const char *text, uint64_t *key, struct error *error);
