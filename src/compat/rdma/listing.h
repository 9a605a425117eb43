#pragma once

#include "compat/rdma/rdma.h"

/* Lists the resources of a kind that pass the filters in the words that are left. */
int rdma_list(struct rdma *rdma, enum resource_kind kind, struct error *error);
