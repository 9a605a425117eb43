/* What the kernel has said of the cards, from /dev/kmsg. A record is "PRIORITY,NUMBER,MICROSECONDS,FLAGS;TEXT". */
#include <errno.h>

#include "base/parse.h"
#include "host/parts.h"

enum { LOG_SIZE_LIMIT = 64 << 20, MOST_MESSAGES = 1024, LINES_OF_A_TRACE = 150 };

/* mlx5's words, in health.c, cmd.c, events.c and the Ethernet reporters. The first that matches counts. */
static const struct kernel_pattern patterns[] = {
	{ "unrecoverable hardware error", TROUBLE_FATAL },
	{ "device's health compromised", TROUBLE_FATAL },
	{ "timeout. Will cause a leak of a command resource", TROUBLE_FATAL },
	{ "Fatal error ", TROUBLE_FATAL },
	{ "health recovery failed", TROUBLE_FATAL },
	{ "High Temperature", TROUBLE_HEAT },
	{ "High temperature", TROUBLE_HEAT },
	{ "Detected insufficient power on the PCIe slot", TROUBLE_PASSING },
	{ "NETDEV WATCHDOG", TROUBLE_PASSING },
	{ "TX timeout detected", TROUBLE_PASSING },
	{ "RX timeout on channel", TROUBLE_PASSING },
	{ "Cable unplugged", TROUBLE_PASSING },
	{ "Cable error", TROUBLE_PASSING },
	{ "ACCESS_REG", TROUBLE_PASSING },
};

static const struct kernel_pattern lockup = { "BUG: soft lockup", TROUBLE_FATAL };

struct reader {
	const struct folder *folder;
	struct value uptime_seconds;
	unsigned trace_lines_left;
};

/* The first word that is one, as in "mlx5_core 0000:18:00.0: ...". */
static void find_address(const char *text, char *address, size_t size)
{
	for (const char *word = text; *word; word += strspn(word, " ")) {
		size_t length = strcspn(word, " "), kept = length - (length && word[length - 1] == ':');

		if (kept < size) {
			*(char *)mempcpy(address, word, kept) = '\0';
			if (is_pci_address(address))
				return;
		}
		word += length;
	}
	*address = '\0';
}

/* Its text stays in the log's buffer for now, as a sick card may say the same a million times. */
static void note(struct reader *reader, const struct kernel_pattern *pattern, const char *text, uint64_t seconds)
{
	struct platform *platform = &reader->folder->host->platform;
	struct kernel_message *message = NULL;
	char address[32];

	find_address(text, address, sizeof(address));
	FOR_EACH(known, &platform->messages)
		if (known->pattern == pattern && strcmp(known->address, address) == 0)
			message = known;
	if (!message && platform->messages.count == MOST_MESSAGES)
		return;
	if (!message) {
		PUSH(&platform->messages,
		     (struct kernel_message){ pattern, folder_keep(reader->folder, address).text });
		message = &platform->messages.items[platform->messages.count - 1];
	}
	message->count++;
	message->last_text = text;
	message->age_seconds = reader->uptime_seconds;
	message->age_seconds.number -= MIN(seconds, message->age_seconds.number);
}

/* A frame with a question mark is only a leftover on the stack. */
static bool is_frame_of_polling(const char *text)
{
	return (strstr(text, "mlx5e_napi_poll+0x") || strstr(text, "mlx5e_poll_ico_cq+0x")) && !strchr(text, '?');
}

static void read_record(struct reader *reader, const char *record)
{
	enum { PRIORITIES_OF_THE_KERNEL = 8 }; /* programs may write here too, under a facility of their own */
	const char *text = strchr(record, ';');
	uint64_t priority, number, microseconds;

	if (!text || !scan_uint(&record, 10, &priority) || *record++ != ',' || !scan_uint(&record, 10, &number) ||
	    *record++ != ',' || !scan_uint(&record, 10, &microseconds) || priority >= PRIORITIES_OF_THE_KERNEL)
		return;
	text++;
	if (strstr(text, lockup.text))
		reader->trace_lines_left = LINES_OF_A_TRACE;
	else if (reader->trace_lines_left)
		reader->trace_lines_left = strstr(text, "</IRQ>") ? 0 : reader->trace_lines_left - 1;
	if (!strstr(text, "mlx5"))
		return;
	if (reader->trace_lines_left && is_frame_of_polling(text)) {
		note(reader, &lockup, "BUG: soft lockup, in mlx5's polling for packets", microseconds / 1000000);
		reader->trace_lines_left = 0;
	}
	for (size_t at = 0; at < COUNT_OF(patterns); at++) {
		if (strstr(text, patterns[at].text)) {
			note(reader, &patterns[at], text, microseconds / 1000000);
			return;
		}
	}
}

void collect_kernel_log(const struct folder *folder)
{
	struct platform *platform = &folder->host->platform;
	struct reader reader = { folder };
	AUTO(out) struct out log = { 0 };
	int cause = folder->sysfs->read_bytes(folder->sysfs, "/dev/kmsg", 0, LOG_SIZE_LIMIT, &log);
	const char *uptime = folder_hint(folder, "/proc/uptime");
	uint64_t seconds;

	if (cause) {
		platform->log_state = cause == EPERM || cause == EACCES ? VALUE_DENIED : VALUE_UNSUPPORTED;
		return;
	}
	platform->log_state = VALUE_READ;
	if (uptime && scan_uint(&uptime, 10, &seconds))
		reader.uptime_seconds = value_of(seconds);
	for (char *rest = (char *)out_string(&log), *record; (record = strsep(&rest, "\n"));)
		read_record(&reader, record);
	FOR_EACH(message, &platform->messages)
		message->last_text = folder_keep(folder, message->last_text).text;
}
