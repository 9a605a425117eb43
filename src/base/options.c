#include "base/options.h"

#include <getopt.h>
#include <stdio.h>

#include "base/out.h"
#include "base/parse.h"
#include "base/spelling.h"

enum { FIRST_LONG_CODE = 256 };

void option_set_add(struct option_set *set, const struct option_row *rows, void *options, const char *without)
{
	size_t earlier = set->count;

	for (const struct option_row *row = rows; row && row->name; row++) {
		struct option_binding binding = { row, options, row->letter };
		bool left_out = row->letter && without && strchr(without, row->letter);

		for (size_t at = 0; at < earlier; at++) {
			left_out |= strcmp(set->items[at].row->name, row->name) == 0;
			if (set->items[at].letter == row->letter)
				binding.letter = 0;
		}
		if (!left_out)
			PUSH(set, binding);
	}
}

static void *place_of(const struct option_binding *binding)
{
	return (char *)binding->options + binding->row->offset;
}

static int store(const struct option_binding *binding, const char *text, struct error *error)
{
	const struct option_row *row = binding->row;
	void *place = place_of(binding);
	struct option_number *number = place;
	char subject[80];

	snprintf(subject, sizeof(subject), "--%s", row->name);
	switch (row->kind) {
	case OPTION_FLAG:
		*(bool *)place = true;
		break;
	case OPTION_COUNT:
		++*(unsigned *)place;
		break;
	case OPTION_CHOICE:
		*(int *)place = row->choice;
		break;
	case OPTION_TEXT:
		*(const char **)place = text;
		break;
	case OPTION_NUMBER:
		number->given = true;
		return parse_uint(subject, text, row->minimum, row->maximum, &number->value, error);
	case OPTION_REAL:
		return parse_real(subject, text, row->minimum, row->maximum, place, error);
	case OPTION_LIST:
		PUSH((struct option_list *)place, text);
		break;
	case OPTION_CUSTOM:
		return row->parse(binding->options, row, text, error);
	}
	return 0;
}

static const struct option_binding *binding_of(const struct option_set *set, int code)
{
	if (code >= FIRST_LONG_CODE)
		return &set->items[code - FIRST_LONG_CODE];
	return FIND(binding, set, code && binding->letter == code);
}

static int refuse_long(const struct option_set *set, const char *word, struct error *error)
{
	AUTO(memory) char *name = format_text("%.*s", (int)strcspn(word, "="), word); /* the rest may be a key */
	struct guess guess = { name + strspn(name, "-") };
	AUTO(out) struct out fitting = { 0 };

	FOR_EACH(binding, set) {
		guess_offer(&guess, binding->row->name);
		if (*guess.typed && strncmp(binding->row->name, guess.typed, strlen(guess.typed)) == 0)
			out_printf(&fitting, "%s--%s", fitting.used ? " or " : "", binding->row->name);
	}
	if (fitting.used)
		return fail_usage(error, "ambiguous option '%s': it may be %s", name, out_string(&fitting));
	if (guess.nearest)
		return fail_usage(error, "unknown option '%s': did you mean '--%s'?", name, guess.nearest);
	return fail_usage(error, "unknown option '%s'", name);
}

static int refuse(const struct option_set *set, const char *word, struct error *error)
{
	const struct option_binding *binding = binding_of(set, optopt);

	if (binding && binding->row->value)
		return fail_usage(error, "--%s needs a value: %s", binding->row->name, binding->row->value);
	if (binding)
		return fail_usage(error, "--%s takes no value", binding->row->name);
	if (optopt)
		return fail_usage(error, "unknown option '-%c'", optopt);
	return refuse_long(set, word, error);
}

int option_set_parse(const struct option_set *set, int argc, char **argv, bool stop_at_operand, struct error *error)
{
	AUTO(memory) struct option *names = allocate(set->count + 1, sizeof(*names));
	AUTO(out) struct out letters = { 0 };

	out_str(&letters, stop_at_operand ? "+:" : ":");
	for (size_t at = 0; at < set->count; at++) {
		const struct option_row *row = set->items[at].row;

		names[at] = (struct option){ row->name, row->value != NULL, NULL, FIRST_LONG_CODE + at };
		if (set->items[at].letter)
			out_bytes(&letters, (char[]){ row->letter, ':' }, row->value ? 2 : 1);
	}

	optind = 0;
	for (int code; (code = getopt_long(argc, argv, out_string(&letters), names, NULL)) != -1;) {
		const struct option_binding *binding = binding_of(set, code);

		if (!binding)
			return refuse(set, argv[optind - 1], error);
		if (store(binding, optarg, error))
			return -1;
	}
	return optind;
}

void option_set_cleanup(struct option_set *set)
{
	FOR_EACH(binding, set) {
		if (binding->row->kind != OPTION_LIST)
			continue;

		struct option_list *list = place_of(binding);

		free(list->items);
		*list = (struct option_list){ 0 };
	}
	free(set->items);
}
