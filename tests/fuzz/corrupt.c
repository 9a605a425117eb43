/* The sources of --demo, with their replies edited on the way. */
#include <errno.h>
#include <string.h>

#include "fuzz.h"
#include "source/image/image.h"
#include "source/network/source.h"

enum action { SET, FLIP, FILL, SET_IN_EACH_RECORD, CUT, LOSE, GROW, ACTION_COUNT };
enum { BY_KIND = 0x80, LONGEST_FILL = 64, MOST_GROWTH = 1024 };

/* It applies to the reply with this number, or with BY_KIND in its action to each reply of this kind. */
struct edit {
	uint8_t action, reply, offset_high, offset_low, value, length;
};

static struct {
	const struct edit *edits;
	size_t count;
	uint8_t replies;
	uint8_t *edited;
	const struct source_operations *mads;
	const struct netlink_operations *datagrams, *network;
} script;

/* Returns the new size, which is 0 for a reply that is lost. */
static size_t apply(const struct edit *edit, uint8_t *bytes, size_t size, size_t room)
{
	size_t offset = (edit->offset_high << 8 | edit->offset_low) % size;

	switch ((enum action)(edit->action % BY_KIND % ACTION_COUNT)) {
	case SET:
		bytes[offset] = edit->value;
		return size;
	case FLIP:
		bytes[offset] ^= edit->value;
		return size;
	case FILL:
		memset(bytes + offset, edit->value, MIN(edit->length % LONGEST_FILL + 1U, size - offset));
		return size;
	case SET_IN_EACH_RECORD:
		for (; offset < size; offset += 4 * (edit->length + 1))
			bytes[offset] = edit->value;
		return size;
	case CUT:
		return offset;
	case GROW:
		memset(bytes + size, edit->value, room - size);
		return MIN(size + 4 * (size_t)edit->length, room);
	default:
		return 0;
	}
}

static size_t corrupt(uint8_t *bytes, size_t size, size_t room, uint8_t kind)
{
	for (size_t at = 0; size && at < script.count; at++) {
		const struct edit *edit = &script.edits[at];

		if (edit->reply == (edit->action & BY_KIND ? kind : script.replies))
			size = apply(edit, bytes, size, room);
	}
	script.replies++;
	return size;
}

static int receive_mad(struct source *source, int64_t longest_wait, struct delivery *delivery, struct error *error)
{
	int result = script.mads->receive(source, longest_wait, delivery, error);

	if (result || delivery->kind != DELIVERY_REPLY)
		return result;

	size_t room = delivery->size + MOST_GROWTH;

	script.edited = memcpy(reallocate(script.edited, room, 1), delivery->mad, delivery->size);

	size_t size = corrupt(script.edited, delivery->size, room, field_get(&mad_header.attribute, delivery->mad));

	/* The kernel passes on nothing shorter than a header. An exact fit lets ASan see a read past the end. */
	delivery->kind = size < MAD_HEADER_SIZE ? DELIVERY_TIMEOUT : DELIVERY_REPLY;
	delivery->size = MAX(size, MAD_HEADER_SIZE);
	delivery->mad = script.edited = reallocate(script.edited, delivery->size, 1);
	return 0;
}

static int corrupt_datagram(int cause, void *buffer, size_t *size)
{
	enum { COMMAND_OFFSET = 4 };

	if (!cause)
		*size = corrupt(buffer, *size, *size, ((uint8_t *)buffer)[COMMAND_OFFSET]);
	return cause;
}

static int receive_datagram(struct netlink_source *source, void *buffer, size_t *size)
{
	return corrupt_datagram(script.datagrams->receive(source, buffer, size), buffer, size);
}

static int receive_from_network(struct netlink_source *source, void *buffer, size_t *size)
{
	return corrupt_datagram(script.network->receive(source, buffer, size), buffer, size);
}

/* Or "monitor" in a batch would wait for ever, as it should. */
static int refuse_events(UNUSED struct netlink_source *source, UNUSED int *fd)
{
	return EOPNOTSUPP;
}

DECLARE_WRAPPED(image_source);
DECLARE_WRAPPED(netlink_demo_source);
DECLARE_WRAPPED(network_demo_source);

struct source *WRAPPED(image_source)(struct image *image, bool keep_up)
{
	static struct source_operations operations;
	struct source *source = REAL(image_source)(image, keep_up);

	script.replies = 0;
	script.mads = source->operations;
	operations = *source->operations;
	operations.receive = receive_mad;
	if (script.count)
		source->operations = &operations;
	return source;
}

struct netlink_source *WRAPPED(netlink_demo_source)(void)
{
	static struct netlink_operations operations;
	struct netlink_source *source = REAL(netlink_demo_source)();

	script.replies = 0;
	script.datagrams = source->operations;
	operations = *source->operations;
	operations.receive = receive_datagram;
	operations.subscribe = refuse_events;
	source->operations = &operations;
	return source;
}

static struct netlink_source *open_network(int bus)
{
	static struct netlink_operations operations;
	struct netlink_source *source = REAL(network_demo_source)()->open(bus);

	script.network = source->operations;
	operations = *source->operations;
	operations.receive = receive_from_network;
	source->operations = &operations;
	return source;
}

const struct network_source *WRAPPED(network_demo_source)(void)
{
	static struct network_source source;

	script.replies = 0;
	source = *REAL(network_demo_source)();
	source.open = open_network;
	return &source;
}

int fuzz_replies(const char *const *lines, const uint8_t *data, size_t size)
{
	script.edits = (const struct edit *)data;
	script.count = size / sizeof(struct edit);
	return fuzz_commands(lines, data, size);
}
