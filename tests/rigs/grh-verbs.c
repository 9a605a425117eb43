/* Stands in for libibverbs.so.1 with one device, mlx5_0, whose ports require a global route header. */
#include <infiniband/verbs.h>

#include "base/macros.h"

#undef ibv_query_port

struct ibv_device **ibv_get_device_list(UNUSED int *num_devices)
{
	static struct ibv_device device = { .name = "mlx5_0" }, *list[] = { &device, NULL };

	return list;
}

void ibv_free_device_list(UNUSED struct ibv_device **list)
{
}

struct ibv_context *ibv_open_device(UNUSED struct ibv_device *device)
{
	static struct ibv_context context;

	return &context;
}

int ibv_close_device(UNUSED struct ibv_context *context)
{
	return 0;
}

int ibv_query_port(UNUSED struct ibv_context *context, UNUSED uint8_t port_num, struct _compat_ibv_port_attr *port_attr)
{
	((struct ibv_port_attr *)port_attr)->flags = IBV_QPF_GRH_REQUIRED;
	return 0;
}
