/* Stands in for libibverbs.so.1 with one device, mlx5_0, whose ports require a global route header. */
#include <infiniband/verbs.h>

#include "base/macros.h"

/* Exported, but in no public header. */
int ibv_read_sysfs_file(const char *folder, const char *file, char *text, size_t size);

struct ibv_device **ibv_get_device_list(UNUSED int *num_devices)
{
	static struct ibv_device device = { .name = "mlx5_0" }, *list[] = { &device, NULL };

	return list;
}

void ibv_free_device_list(UNUSED struct ibv_device **list)
{
}

static int query_device(UNUSED struct ibv_context *context, UNUSED const struct ibv_query_device_ex_input *input,
			struct ibv_device_attr_ex *attr, UNUSED size_t size)
{
	attr->orig_attr.phys_port_cnt = 1;
	return 0;
}

static int query_port(UNUSED struct ibv_context *context, UNUSED uint8_t number, struct ibv_port_attr *attr,
		      UNUSED size_t size)
{
	attr->flags = IBV_QPF_GRH_REQUIRED;
	return 0;
}

struct ibv_context *ibv_open_device(struct ibv_device *device)
{
	static struct verbs_context opened = { .query_port = query_port, .query_device_ex = query_device };

	opened.context = (struct ibv_context){ .device = device, .abi_compat = __VERBS_ABI_IS_EXTENDED };
	return &opened.context;
}

int ibv_close_device(UNUSED struct ibv_context *context)
{
	return 0;
}

int ibv_read_sysfs_file(UNUSED const char *folder, UNUSED const char *file, UNUSED char *text, UNUSED size_t size)
{
	return -1;
}

/* Marks a library that is new enough. */
int ibv_query_qp_data_in_order(UNUSED struct ibv_qp *qp, UNUSED enum ibv_wr_opcode op, UNUSED uint32_t flags)
{
	return 0;
}
