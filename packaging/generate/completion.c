#include "cli/commands.h"
#include "generate.h"

static void put_bash_offer(struct out *out, const struct subject *subject, const char *placeholder)
{
	static const char *const kinds[] = { [OFFER_WORDS] = "words",
					     [OFFER_LIST] = "list",
					     [OFFER_FILES] = "files",
					     [OFFER_FOLDERS] = "folders",
					     [OFFER_DEVICES] = "devices" };
	AUTO(offer) struct offer offer = offer_for(subject, placeholder);

	out_printf(out, ") kind=%s words='%s' ;;\n", kinds[offer.kind], out_string(&offer.words));
}

static void put_bash_subject(struct out *out, const struct command *command)
{
	AUTO(subject) struct subject subject = subject_of(command);

	out_printf(out, "    %s:options) kind=words words='", subject.name);
	FOR_EACH(binding, &subject.options)
		out_printf(out, "--%s ", binding->row->name);
	out_str(out, "' ;;\n");
	FOR_EACH(binding, &subject.options) {
		if (!binding->row->value)
			continue;
		out_printf(out, "    %s:--%s", subject.name, binding->row->name);
		if (binding->letter)
			out_printf(out, " | %s:-%c", subject.name, binding->letter);
		put_bash_offer(out, &subject, binding->row->value);
	}
	FOR_EACH(operand, &subject.operands) {
		out_printf(out, "    %s:%td", subject.name, operand - subject.operands.items);
		put_bash_offer(out, &subject, *operand);
	}
}

void put_bash_table(struct out *out)
{
	out_str(out, "_rdmascope_look_up() {\n    case $1:$2 in\n    rdmascope:0) kind=words words='");
	for (const struct command *const *command = commands; *command; command++)
		out_printf(out, "%s ", (*command)->name);
	out_str(out, "' ;;\n");
	put_bash_subject(out, NULL);
	for (const struct command *const *command = commands; *command; command++)
		put_bash_subject(out, *command);
	out_str(out, "    *) return 1 ;;\n    esac\n}\n");
}

/* For use between single quotes, in a specification where these characters mean something. */
static void put_zsh_text(struct out *out, const char *text, const char *special)
{
	for (; *text; text++) {
		if (*text == '\'')
			out_str(out, "'\\'");
		else if (strchr(special, *text))
			out_char(out, '\\');
		out_char(out, *text);
	}
}

static void put_zsh_offer(struct out *out, const struct subject *subject, const char *placeholder)
{
	AUTO(offer) struct offer offer = offer_for(subject, placeholder);
	const char *words = out_string(&offer.words);

	out_char(out, ':');
	put_zsh_text(out, placeholder, "\\:");
	out_char(out, ':');
	if (offer.kind == OFFER_FILES)
		out_str(out, "_files");
	else if (offer.kind == OFFER_FOLDERS)
		out_str(out, "_files -/");
	else if (offer.kind == OFFER_DEVICES)
		out_str(out, "_rdmascope_devices");
	else
		out_printf(out, "{_rdmascope_%s %s}", offer.kind == OFFER_LIST ? "list" : "words", words);
}

static void put_zsh_option(struct out *out, const struct subject *subject, const char *spelling,
			   const struct option_row *row)
{
	out_printf(out, "        '*%s[", spelling);
	put_zsh_text(out, row->help, "\\[]:");
	out_char(out, ']');
	if (row->value)
		put_zsh_offer(out, subject, row->value);
	out_str(out, "'\n");
}

static void put_zsh_subject(struct out *out, const struct command *command)
{
	AUTO(subject) struct subject subject = subject_of(command);

	out_printf(out, "    %s) specs=(\n", subject.name);
	FOR_EACH(binding, &subject.options) {
		const struct option_row *row = binding->row;
		AUTO(memory) char *name = format_text("--%s%s", row->name, row->value ? "=" : "");
		char letter[] = { '-', binding->letter, row->value ? '+' : '\0', '\0' };

		put_zsh_option(out, &subject, name, row);
		if (binding->letter)
			put_zsh_option(out, &subject, letter, row);
	}
	FOR_EACH(operand, &subject.operands) {
		out_str(out, "        '");
		put_zsh_offer(out, &subject, *operand);
		out_str(out, "'\n");
	}
	out_str(out, "    ) ;;\n");
}

void put_zsh_table(struct out *out)
{
	out_str(out, "_rdmascope_look_up() {\n    case $1 in\n    commands) specs=(\n");
	for (const struct command *const *command = commands; *command; command++) {
		out_printf(out, "        '%s:", (*command)->name);
		put_zsh_text(out, (*command)->summary, "");
		out_str(out, "'\n");
	}
	out_str(out, "    ) ;;\n");
	put_zsh_subject(out, NULL);
	for (const struct command *const *command = commands; *command; command++)
		put_zsh_subject(out, *command);
	out_str(out, "    *) return 1 ;;\n    esac\n}\n");
}
