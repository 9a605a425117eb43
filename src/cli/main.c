#include "cli/commands.h"
#include "cli/dispatch.h"

int main(int argc, char **argv)
{
	return dispatch(commands, argc, argv);
}
