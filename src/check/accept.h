/* What a site skips and accepts. */
#pragma once

#include "context/context.h"
#include "diagnose/accept.h"
#include "fabric/fabric.h"
#include "host/host.h"

/* What --skip and --accept say. */
int check_read_acceptance(struct acceptance *acceptance, const struct option_list *skip,
			  const struct option_list *paths, struct error *error);

/* The end of a check that runs once: those findings are taken out, unless the file is wrong. */
int check_accept_on_fabric(struct context *context, const struct acceptance *acceptance, const struct fabric *fabric,
			   struct findings *findings, struct error *error);
int check_accept_on_host(struct context *context, const struct acceptance *acceptance, const struct host *host,
			 struct findings *findings, struct error *error);
