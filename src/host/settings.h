/* What like hosts have alike. --expect, --expect-like and compare all go by these rows. */
#pragma once

#include "base/out.h"
#include "host/fields.h"

enum { SETTING_TEXT_SIZE = 256, MOST_SETTINGS = 32 };

/* A setting of the host needs no device, and one of a device no port. */
struct setting_place {
	const struct host *host;
	const struct host_device *device;
	const struct host_port *port;
};

enum setting_owner {
	OF_THE_HOST,
	OF_A_DEVICE,
	OF_A_PORT,
	OF_AN_ACTIVE_PORT,
	OF_AN_INTERFACE, /* an active port that has one, or should */
	OF_A_ROCE_PORT,	 /* an active one */
};

struct host_setting {
	const char *label;
	enum setting_owner owner;
	struct host_field field; /* where its value is, and the part that reads it */
	const char *(*text)(struct setting_place at, char text[SETTING_TEXT_SIZE]); /* if it is not just that value */
	bool may_vary; /* as names do on some sites: it is odd only against a majority */

	/* For those that --expect takes. */
	const char *term;
	int (*parse)(const char *given, struct out *wanted, struct error *error);      /* into the form of its text */
	bool (*meets)(const char *found, const char *wanted, struct setting_place at); /* NULL if they must be equal */
};

/* Those that others ask for by name come first. */
enum { SETTING_RATE, SETTING_FIRMWARE, SETTING_STATE, SETTING_LINK_LAYER };

extern const struct host_setting host_settings[]; /* ends with a zeroed row */

bool setting_applies(const struct host_setting *setting, struct setting_place at);

/* NULL if it is not known. It may lie in the buffer. */
const char *setting_text(const struct host_setting *setting, struct setting_place at, char text[SETTING_TEXT_SIZE]);

/* The board id, or failing that what else tells the model. It may lie in the buffer. */
const char *setting_model(const struct host_device *device, char text[SETTING_TEXT_SIZE]);

/* For host/settings.c: the terms of --expect. */
int parse_rate_term(const char *given, struct out *wanted, struct error *error);
int parse_firmware_term(const char *given, struct out *wanted, struct error *error);
int parse_pcie_term(const char *given, struct out *wanted, struct error *error);
int parse_mtu_term(const char *given, struct out *wanted, struct error *error);
int parse_gid_term(const char *given, struct out *wanted, struct error *error);
int parse_pfc_term(const char *given, struct out *wanted, struct error *error);
int parse_trust_term(const char *given, struct out *wanted, struct error *error);
int parse_tos_term(const char *given, struct out *wanted, struct error *error);
