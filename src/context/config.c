#include "context/config.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"
#include "fields/mad.h"

#define SYSTEM_CONFIG "/etc/infiniband-diags/ibdiag.conf"

/* Its message leaves the text out: a mistyped key is still nearly the key. */
static int parse_key(const char *subject, const char *text, uint64_t *key, struct error *error)
{
	return is_uint(text, 0, key)
		       ? 0
		       : fail_usage(error, "%s: the key is not a number from 0 to 0xffffffffffffffff", subject);
}

static int parse_device(const char *subject, const char *text, struct config *config, struct error *error)
{
	if (strlen(text) >= sizeof(config->device))
		return fail_usage(error, "%s: a device's name has at most %zu characters", subject,
				  sizeof(config->device) - 1);
	snprintf(config->device, sizeof(config->device), "%s", text);
	return 0;
}

/* No message repeats a value: where a line break was lost, any of them may hold a key. */
static int store_number(const char *key, const char *text, uint64_t maximum, uint64_t *number, struct error *error)
{
	if (is_uint(text, 0, number) && *number <= maximum)
		return 0;
	return fail(error, "%s: the value is not a number from 0 to %" PRIu64, key, maximum);
}

static int store(struct config *config, const char *key, const char *text, bool *is_known, struct error *error)
{
	if (strcasecmp(key, "CA") == 0 && strpbrk(text, "= \t"))
		return fail(error, "%s: the value is not one device's name", key);
	if (strcasecmp(key, "CA") == 0)
		return parse_device(key, text, config, error);
	if (strcasecmp(key, "Port") == 0)
		return store_number(key, text, ALL_PORTS - 1, &config->port, error);
	if (strcasecmp(key, "timeout") == 0)
		return store_number(key, text, LONGEST_TIMEOUT_MS, &config->timeout_ms, error);
	if (strcasecmp(key, "m_key") == 0)
		return parse_key(key, text, &config->m_key, error);
	if (strcasecmp(key, "sa_key") == 0)
		return parse_key(key, text, &config->sa_key, error);
	if (strcasecmp(key, "vs_key") == 0)
		return parse_key(key, text, &config->vs_key, error);
	if (strcasecmp(key, "MLX_EPI") == 0) {
		config->no_mlnx_port_info = strcasecmp(text, "false") == 0;
		if (!config->no_mlnx_port_info && strcasecmp(text, "true") != 0)
			return fail(error, "%s: the value is neither true nor false", key);
		return 0;
	}
	*is_known = strcasecmp(key, "nd_format") == 0; /* rdma-ndd's */
	return 0;
}

/* Letters and underscores that cannot be a number in hex. */
static bool is_plain_word(const char *text)
{
	for (const char *at = text; *at; at++)
		if (!isalpha((unsigned char)*at) && *at != '_')
			return false;
	return text[strspn(text, "abcdefABCDEF")];
}

static char *unquote(char *text)
{
	size_t length = strlen(text);

	if (length < 2 || !strchr("\"'", *text) || text[length - 1] != *text)
		return text;
	text[length - 1] = '\0';
	return text + 1;
}

static int read_line(struct context *context, struct config *config, const struct file *file, char *line,
		     struct error *error)
{
	char *value = line;
	const char *key = trim(strsep(&value, "="));
	bool is_known = true;

	if (!value)
		return fail_at_line(error, file, "expected KEY=VALUE");
	if (store(config, key, unquote(trim(value)), &is_known, error))
		return fail_at_line(error, file, "%s", error->message);
	if (!is_known && is_plain_word(key))
		context_warn(context, "%s line %u: ignoring the unknown key '%s'", file->path, file->line, key);
	else if (!is_known)
		context_warn(context, "%s line %u: ignoring an unknown key", file->path, file->line);
	return 0;
}

static int read_config(struct context *context, struct config *config, const char *path, struct error *error)
{
	AUTO(file) struct file file = { 0 };

	if (file_read_text(&file, path, error))
		return -1;
	for (char *line; (line = file_next_line(&file));) {
		line[strcspn(line, "#")] = '\0';
		if (*trim(line) && read_line(context, config, &file, line, error))
			return -1;
	}
	return 0;
}

static const char *config_path(struct context *context)
{
	if (context->fabric.config || context->global.demo || context->global.from)
		return context->fabric.config;
	if (access(SYSTEM_CONFIG, R_OK) == 0)
		return SYSTEM_CONFIG;
	if (errno != ENOENT) /* it may hold keys, so sites keep it from their users */
		context_warn(context, "going on without " SYSTEM_CONFIG ": %s", strerror(errno));
	return NULL;
}

int config_take_key(const char *option, const char *prompt, const char *text, uint64_t *key, struct error *error)
{
	if (!text)
		return 0;
	if (isdigit((unsigned char)*text) || *text == '-')
		return parse_key(option, text, key, error);

	char *typed = getpass(prompt);

	return parse_key(option, typed ? trim(typed) : "", key, error);
}

int config_load(struct context *context, struct config *config, struct error *error)
{
	const struct fabric_options *options = &context->fabric;
	const char *path = config_path(context);

	*config = (struct config){ 0 };
	if (path && read_config(context, config, path, error))
		return -1;
	if (options->port.given)
		config->port = options->port.value;
	if (options->timeout_ms.given)
		config->timeout_ms = options->timeout_ms.value;
	if (options->device && parse_device("--Ca", options->device, config, error))
		return -1;
	if (config_take_key("--m_key", "M_Key: ", options->m_key, &config->m_key, error))
		return -1;
	if (config_take_key("--vs_key", "VS_Key: ", options->vs_key, &config->vs_key, error))
		return -1;
	return config_take_key("--smkey", "SM_Key: ", options->sm_key, &config->sa_key, error);
}
