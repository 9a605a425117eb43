#include "source/sysfs/nvlink.h"

#include "base/file.h"

/* Empty if it cannot be read. */
static const char *read_text(struct sysfs *sysfs, const char *device, const char *file, char text[SYSFS_TEXT_SIZE])
{
	AUTO(memory) char *path = format_text("/sys/class/infiniband/%s/%s", device, file);

	return sysfs->read(sysfs, path, text) ? "" : trim(text);
}

/* Reading the VPD takes the firmware milliseconds. These functions are slow ports of a ConnectX-7 (MT4129) or later. */
static bool is_worth_asking(struct sysfs *sysfs, const char *device)
{
	enum { FASTEST_GBPS = 100, CONNECTX_7 = 4129 };
	char text[SYSFS_TEXT_SIZE];

	if (strtoul(read_text(sysfs, device, "ports/1/rate", text), NULL, 10) > FASTEST_GBPS ||
	    strcmp(read_text(sysfs, device, "ports/1/link_layer", text), "InfiniBand") != 0)
		return false;

	const char *chip = read_text(sysfs, device, "hca_type", text);

	return strncmp(chip, "MT", 2) != 0 || strtoul(chip + 2, NULL, 10) >= CONNECTX_7;
}

/* NVIDIA's fabric manager knows them by a mark in the VPD. Only root may read that, so known boards come first. */
bool sysfs_manages_nvlink(struct sysfs *sysfs, const char *device)
{
	static const char *const boards[] = { "MT_0000001121" /* B200 */, "NVD0000000079" /* B300 */ };
	static const char mark[] = "SW_MNG";
	char text[SYSFS_TEXT_SIZE];
	const char *board = read_text(sysfs, device, "board_id", text);

	for (size_t at = 0; at < COUNT_OF(boards); at++)
		if (strcmp(board, boards[at]) == 0)
			return true;
	if (!is_worth_asking(sysfs, device))
		return false;

	AUTO(memory) char *path = format_text("/sys/class/infiniband/%s/device/vpd", device);
	AUTO(out) struct out vpd = { 0 };

	return sysfs->read_bytes(sysfs, path, 0, SYSFS_TEXT_SIZE, &vpd) == 0 && vpd.used &&
	       memmem(vpd.data, vpd.used, mark, strlen(mark));
}
