; The build adds the title, and a list for each comment below.

# NAME

rdmascope - inspect and check InfiniBand and RoCE clusters

# SYNOPSIS

*rdmascope* [*--demo* | *--from* _FILE_ | *--at* _TIME_] [*--history* _FILE_]
\[*--sysroot* _DIR_] _COMMAND_ [_ARGS_]

# DESCRIPTION

*rdmascope* finds the bad cable in an InfiniBand fabric and the misconfigured
device in a host. It answers for one job, and keeps a history. It also replaces
the usual diagnostic tools, command for command. Nothing changes a device or the
fabric unless you ask for that change.

Commands that ask the fabric need access to _/dev/infiniband/umad\*_, which
usually means root. With *--demo* they need no hardware and no rights.

# COMMANDS

Each has a page of its own, and *--help*.

; native commands
# REPLACED TOOLS

Each takes the old tool's arguments, and *--json*. Called through a link named
after one of them, the program is that tool. To use such links, put their
folder, below the installation's prefix, first in *PATH*:

```
export PATH=/usr/libexec/rdmascope/bin:$PATH
```

; replaced tools
; options
# EXIT STATUS

A replaced tool exits as the old one does, but never with 0 after a failure.
*check*, *host --check* and *compare* exit as below. The others exit 3 if they
could not do their work; else 0, whatever they found, unless their pages say more.

*0*
	Healthy

*1*
	Warnings, or not everything could be read

*2*
	Errors

*3*
	Could not look, or bad usage

# FILES

_/etc/infiniband-diags/ibdiag.conf_
	The default device, port, timeout and keys

_/etc/rdma/ib-node-name-map_
	Names for nodes, by GUID

_/var/lib/rdmascope/history.db_
	The history of the fabric

# EXAMPLES

```
rdmascope --demo check
rdmascope --demo check --hosts 'gpu[17-24]'
rdmascope --demo events --since 12h
rdmascope --demo ports --where 'symbol_errors > 0' --json
rdmascope --demo iblinkinfo
```

# SEE ALSO

The full manual is in _share/doc/rdmascope_ of the installation's prefix.
_tasks.md_ is the place to start.
