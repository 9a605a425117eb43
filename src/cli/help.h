#pragma once

#include "context/command.h"

void help_program(struct out *out, const struct command *const *known, const struct option_set *options);
void help_command(struct out *out, const struct command *command, const struct option_set *options);
