#pragma once

#include "context/command.h"

extern const struct command *const commands[]; /* ends with NULL */
