/* The end of a check that runs once: what the site skips and accepts is taken out, unless its file is wrong. */
#pragma once

#include "context/context.h"
#include "diagnose/accept.h"
#include "fabric/fabric.h"
#include "host/host.h"

int check_accept_on_fabric(struct context *context, const struct acceptance *acceptance, const struct fabric *fabric,
			   struct findings *findings, struct error *error);
int check_accept_on_host(struct context *context, const struct acceptance *acceptance, const struct host *host,
			 struct findings *findings, struct error *error);
