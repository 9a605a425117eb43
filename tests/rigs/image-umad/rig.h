/*
 * Preloaded in front of libc: plays the kernel's sysfs and umad files, with an image for a fabric. So the real
 * libibumad runs, with its limits, under the old tools and under our live source. Counters stand still.
 *   IMAGE_DIR        an empty folder. It keeps the sysfs, the Sets so far (which each process replays) and "log",
 *                    a line for each request: device port lid qp sl pkey_index gid timeout_ms retries mad
 *   IMAGE_NO_LOG     if set, there is no such log
 *   IMAGE_SCENARIO   see tests/support/scenario.h
 *   IMAGE_DAYS       if set, each port shows the traffic and FEC counts of so many days, and some a few link-downs
 *   IMAGE_PORTS      the host's ports, as in "mlx5_0:roce mlx5_1:down mlx5_1:active"; kinds are in host.c
 *   IMAGE_INTERRUPT  if set, a signal seems to interrupt every other poll() and write()
 */
#pragma once

#include "source/source.h"

struct port_kind {
	const char *name;
	bool is_ethernet, no_smps, no_gmps, has_no_umad;
	const char *state, *physical_state; /* if not active */
	int open_errno;
};

struct host_port {
	char device[64];
	unsigned number;
	const struct port_kind *kind;
};

/* The port behind /dev/infiniband/umadN. */
bool host_port_at(unsigned index, struct host_port *port);
void host_write_sysfs(const struct local_port *local);

/* A path below IMAGE_DIR, to free. */
char *rig_path(const char *name);

/* Starts the fabric, and writes the sysfs if this is the first process. */
void fabric_start(void);

/* To a reply of the performance agent at this LID. */
void traffic_add(uint16_t lid, uint8_t *mad, unsigned days);

/* The delivery lasts until the next call. */
struct delivery fabric_ask(const struct envelope *to, const uint8_t *mad, int timeout_ms);
