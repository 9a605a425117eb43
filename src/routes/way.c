#include "routes/way.h"

enum way_end way_follow(struct way *way, struct node *start, const struct port *to, unsigned lid)
{
	way->last = start;
	for (way->hops = 0; way->hops < MAX_HOPS;) {
		struct value number = forwarding_port(way->last->forwarding, lid);

		if (!value_known(number) || !lid_is_unicast(lid))
			return WAY_IS_NOT_KNOWN;
		if (!number.number || number.number > way->last->port_count)
			return !number.number && way->last == to->node ? WAY_ARRIVES : WAY_IS_BROKEN;

		struct port *exit = &way->last->ports[number.number];

		way->exits[way->hops++] = exit;
		if (!exit->peer)
			return WAY_IS_BROKEN;
		if (!node_is_switch(exit->peer->node))
			return are_planes_of_one_port(exit->peer, to) ? WAY_ARRIVES : WAY_IS_BROKEN;
		way->last = exit->peer->node;
	}
	return WAY_IS_BROKEN;
}
