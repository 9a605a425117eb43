#include <ctype.h>

#include "base/out.h"
#include "fabric/naming.h"
#include "fabric/node_index.h"

/* The first byte of a key. The first word of a name counts only where no node has it as its whole name. */
enum key_kind { KEY_GUID = 'g', KEY_NAME = 'n', KEY_FIRST_WORD = 'w' };

struct node_index_entry {
	UT_hash_handle hh;
	node_list nodes;
	char key[];
};

static void start_key(struct out *key, enum key_kind kind, const char *name, size_t length)
{
	key->used = 0;
	out_char(key, (char)kind);
	for (size_t at = 0; at < length; at++) {
		if (isspace((unsigned char)name[at]))
			continue;
		if (key->used > 1 && isspace((unsigned char)name[at - 1]))
			out_char(key, ' ');
		out_char(key, (char)tolower((unsigned char)name[at]));
	}
}

static void make_guid_key(struct out *key, uint64_t guid)
{
	start_key(key, KEY_GUID, "", 0);
	out_bytes(key, &guid, sizeof(guid));
}

static struct node_index_entry *find(const struct node_index *index, const struct out *key)
{
	struct node_index_entry *entry;

	HASH_FIND(hh, index->entries, key->data, key->used, entry);
	return entry;
}

static void add(struct node_index *index, const struct out *key, struct node *node)
{
	struct node_index_entry *entry = find(index, key);

	if (!entry) {
		entry = allocate(1, sizeof(*entry) + key->used);
		memcpy(entry->key, key->data, key->used);
		HASH_ADD(hh, index->entries, key, key->used, entry);
	}
	if (!entry->nodes.count || entry->nodes.items[entry->nodes.count - 1] != node)
		PUSH(&entry->nodes, node);
}

static void add_node(struct node_index *index, struct out *key, struct node *node)
{
	struct short_name name = node_short_name(node);
	AUTO(memory) char *with_module = format_text("%.*s%s", (int)name.length, name.text, name.module);

	start_key(key, KEY_NAME, node->name, strlen(node->name));
	add(index, key, node);
	if (node->description) {
		start_key(key, KEY_NAME, node->description, strlen(node->description));
		add(index, key, node);
	}
	start_key(key, KEY_FIRST_WORD, with_module, strlen(with_module));
	add(index, key, node);
	for (unsigned number = 0; number <= (node_is_switch(node) ? 0 : node->port_count); number++) {
		make_guid_key(key, number ? node->ports[number].guid ?: node->guid : node->guid);
		add(index, key, node);
	}
}

struct node_index node_index_of(const struct fabric *fabric)
{
	struct node_index index = { 0 };
	AUTO(out) struct out key = { 0 };

	FOR_EACH_NODE(node, fabric)
		add_node(&index, &key, node);
	return index;
}

const node_list *node_index_named(const struct node_index *index, const char *name)
{
	AUTO(out) struct out key = { 0 };

	start_key(&key, KEY_NAME, name, strlen(name));

	const struct node_index_entry *entry = find(index, &key);

	key.data[0] = KEY_FIRST_WORD;
	entry = entry ?: find(index, &key);
	return entry ? &entry->nodes : NULL;
}

const node_list *node_index_with_guid(const struct node_index *index, uint64_t guid)
{
	AUTO(out) struct out key = { 0 };

	make_guid_key(&key, guid);

	const struct node_index_entry *entry = find(index, &key);

	return entry ? &entry->nodes : NULL;
}

void node_index_cleanup(struct node_index *index)
{
	struct node_index_entry *entry = index->entries;

	HASH_CLEAR(hh, index->entries);
	for (struct node_index_entry *next; entry; entry = next) {
		next = entry->hh.next;
		free(entry->nodes.items);
		free(entry);
	}
}
