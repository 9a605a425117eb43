/* Chooses the local port from sysfs, which unlike libibumad's lists holds any number of devices. */
#pragma once

#include <string.h>

#include "source/source.h"

struct port_name {
	char device[sizeof(((struct local_port *)0)->device)];
	unsigned number;
};

struct port_choice {
	struct port_name smi, gsi; /* for SMPs and for GMPs: one port, except on a multi-plane (XDR) adapter */
	bool is_down, is_disabled;
	struct local_port local;
};

int port_choose(const char *device, int number, struct port_choice *choice, struct error *error);

static inline bool port_is_split(const struct port_choice *choice)
{
	return strcmp(choice->smi.device, choice->gsi.device) != 0;
}

/* The N of /dev/infiniband/umadN, or -1. */
int port_umad_number(const struct port_name *port);

/* Where the port's table has this P_Key, or -1. */
int port_pkey_index(const struct port_name *port, uint16_t pkey);
