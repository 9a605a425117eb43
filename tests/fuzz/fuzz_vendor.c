/* Replies in NVIDIA's vendor class. */
#include "fuzz.h"

static const char *const lines[] = {
	"--demo snapshot --physical /dev/null",
	"--demo nodes -o +firmware,psid,serial,temperature_celsius",
	"--demo ports --json -o +label,module_vendor,module_serial,rx_power_dbm,raw_ber,last_down_reason",
	"--demo check --physical --window 0 --all",
	"--demo inspect leaf1 4",
	"--demo inspect --json leaf1",
	"--demo metrics --fabric --physical",
	"--demo vendstat -N",
	"--demo vendstat -N --json",
	NULL,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_replies(lines, data, size);
}
