/* The wire and the clock of an image: it takes each request to its node, and holds the answer until it is due. */
#include "base/clock.h"
#include "source/image/agent.h"

struct pending {
	int64_t due;
	uint64_t order;
	struct image_answer answer;
};

struct image_source {
	struct source source;
	struct image *image;
	int64_t age;
	int64_t opened_at; /* on the real clock, if it is to keep up; else 0 */
	uint64_t sent, random;
	int64_t *node_free_at;
	VECTOR(struct pending) heap;
	struct out delivered;
};

static struct image_source *self_of(struct source *source)
{
	return (struct image_source *)source;
}

static bool is_earlier(const struct pending *a, const struct pending *b)
{
	return a->due != b->due ? a->due < b->due : a->order < b->order;
}

static void heap_push(struct image_source *self, struct pending pending)
{
	size_t at = self->heap.count;

	PUSH(&self->heap, pending);
	for (; at && is_earlier(&pending, &self->heap.items[(at - 1) / 2]); at = (at - 1) / 2)
		self->heap.items[at] = self->heap.items[(at - 1) / 2];
	self->heap.items[at] = pending;
}

static struct pending heap_pop(struct image_source *self)
{
	struct pending *items = self->heap.items, first = items[0], last = items[--self->heap.count];
	size_t at = 0;

	for (size_t child; (child = 2 * at + 1) < self->heap.count; at = child) {
		child += child + 1 < self->heap.count && is_earlier(&items[child + 1], &items[child]);
		if (!is_earlier(&items[child], &last))
			break;
		items[at] = items[child];
	}
	items[at] = last;
	return first;
}

/* From 0 up to 1; the same for the same seed. */
static double chance(struct image_source *self)
{
	self->random = self->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
	return (double)(self->random >> 11) / BIT(53);
}

static int64_t now(struct source *source)
{
	struct image_source *self = self_of(source);

	if (self->opened_at) {
		int64_t real_age = clock_read(CLOCK_MONOTONIC) - self->opened_at;

		/* Time that was skipped stays skipped, and the real clock runs on from there. */
		self->age = MAX(self->age, real_age);
	}
	return self->image->start_time + self->age;
}

static void skip(struct source *source, int64_t duration)
{
	struct image_source *self = self_of(source);

	self->age += duration;
	if (self->opened_at)
		self->opened_at -= duration;
}

/* The port by which a directed SMP comes in, or NULL with the reason. */
static struct image_port *follow_route(struct image *image, struct image_port *port, const uint8_t *mad,
				       enum delivery_kind *lost)
{
	unsigned hops = MIN(field_get(&smp_header.hop_count, mad), MAX_HOPS), first = 1;

	if (image->is_file && hops >= SHORTCUT_HOPS && bits_get(mad + SMP_ROUTE_AT + 1, 0, 16) == UINT16_MAX) {
		port = image_switch_of_guid(image, bits_get(mad + SMP_ROUTE_AT + 3, 0, 64));
		first += SHORTCUT_HOPS;
	} else if (image->islands.count && hops >= ISLAND_HOPS && mad[SMP_ROUTE_AT + 1] == ALL_PORTS) {
		size_t island = bits_get(mad + SMP_ROUTE_AT + 2, 0, 24);

		port = island && island <= image->islands.count ? image->islands.items[island - 1] : NULL;
		first += ISLAND_HOPS;
	}
	for (unsigned hop = first; port && hop <= hops; hop++) {
		struct image_node *node = port->node;
		uint8_t number = mad[SMP_ROUTE_AT + hop];
		bool forwards = node->type == NODE_TYPE_SWITCH || (hop == first && number == port->number);

		if (node->faults.silent || !forwards || number > node->port_count)
			return NULL;
		port = node->ports[number].peer;
		if (!port && image->is_file && image_get(&node->ports[number], &port_info.state) <= PORT_DOWN)
			*lost = DELIVERY_NOT_IN_FILE;
	}
	return port;
}

static struct image_port *carry(struct image *image, const struct envelope *to, const uint8_t *mad,
				enum delivery_kind *lost)
{
	uint8_t class = field_get(&mad_header.class, mad);
	struct image_port *port = to->lid == LID_PERMISSIVE ? image->local : image_port_of_lid(image, to->lid);

	*lost = !port && image->is_file ? DELIVERY_NOT_IN_FILE : DELIVERY_TIMEOUT;
	if (class == CLASS_SMP && image->network.no_lid_routed_smps)
		return NULL;
	if (class == CLASS_SMP_DIRECTED)
		port = follow_route(image, port, mad, lost);
	return port && !port->node->faults.silent && class_row(class) ? port : NULL;
}

static void redirect(const struct image_question *question, uint8_t class, struct image_answer *answer)
{
	uint8_t *info = (uint8_t *)answer->mad.data + mad_data_at(class);

	memset(info, 0, class_port_info.record.size);
	field_put(&class_port_info.redirect_lid, info, image_get(question->port, &port_info.lid));
	field_put(&class_port_info.redirect_qp, info, question->port->node->faults.redirect_qp);
	field_put(&class_port_info.redirect_qkey, info, GSI_QKEY);
	field_put(&class_port_info.redirect_pkey, info, UINT16_MAX);
	answer->status = STATUS_REDIRECT;
}

static void ask_agent(const struct image_question *question, const struct envelope *to, struct image_answer *answer)
{
	struct image_faults *faults = &question->port->node->faults;
	uint8_t class = field_get(&mad_header.class, question->mad);

	if (question->image->is_file && field_get(&mad_header.method, question->mad) == METHOD_SET) {
		answer->status = STATUS_BAD_METHOD;
	} else if (class_is_smp(class)) {
		image_answer_smp(question, answer);
	} else if (faults->busy_replies) {
		faults->busy_replies--;
		answer->status = STATUS_BUSY;
	} else if (faults->redirect_qp && to->qp != faults->redirect_qp) {
		redirect(question, class, answer);
	} else if (class == CLASS_SA) {
		image_answer_sa(question, answer);
	} else if (class == CLASS_PING) {
		image_answer_ping(question, answer);
	} else if (class == CLASS_VENDOR) {
		image_answer_vendor(question, answer);
	} else if (class == CLASS_PMA && !faults->pma_silent) {
		image_answer_pma(question, answer);
	} else {
		answer->kind = DELIVERY_TIMEOUT;
	}
}

static void mark_as_response(struct image_answer *answer)
{
	uint8_t *mad = (uint8_t *)answer->mad.data;
	uint8_t method = field_get(&mad_header.method, mad);
	bool is_directed = field_get(&mad_header.class, mad) == CLASS_SMP_DIRECTED;

	field_put(&mad_header.method, mad, METHOD_RESPONSE | (method == METHOD_SET ? METHOD_GET : method));
	field_put(&mad_header.status, mad, answer->status | (is_directed ? STATUS_RETURNING : 0));
}

static int64_t time_of_answer(struct image_source *self, const struct image_node *node)
{
	const struct image_network *network = &self->image->network;
	int64_t *free_at = &self->node_free_at[node->index];

	*free_at = MAX(*free_at, self->age) + network->service;
	return *free_at + network->delay + (int64_t)(chance(self) * network->jitter);
}

static int send_request(struct source *source, const struct envelope *to, const uint8_t *mad, int timeout_ms,
			UNUSED struct error *error)
{
	struct image_source *self = self_of(source);
	struct image_question question = { .image = self->image, .mad = mad, .age = self->age };
	struct pending pending = { .due = self->age, .order = self->sent++ };
	struct image_answer *answer = &pending.answer;
	int64_t expiry = self->age + timeout_ms * MILLISECOND;

	out_bytes(&answer->mad, mad, MAD_SIZE);
	question.port = carry(self->image, to, mad, &answer->kind);
	if (question.port && chance(self) >= self->image->network.loss) {
		answer->kind = DELIVERY_REPLY;
		ask_agent(&question, to, answer);
		pending.due = time_of_answer(self, question.port->node);
	}
	if (answer->kind == DELIVERY_TIMEOUT || pending.due > expiry) {
		answer->kind = DELIVERY_TIMEOUT;
		pending.due = expiry;
	}
	if (answer->kind == DELIVERY_REPLY)
		mark_as_response(answer);
	else
		answer->mad.used = MAD_HEADER_SIZE;
	heap_push(self, pending);
	return 0;
}

static int receive(struct source *source, int64_t longest_wait, struct delivery *delivery, UNUSED struct error *error)
{
	struct image_source *self = self_of(source);

	*delivery = (struct delivery){ DELIVERY_NONE };
	if (!self->heap.count || self->heap.items[0].due - self->age > longest_wait) {
		skip(source, longest_wait);
		return 0;
	}

	struct pending next = heap_pop(self);

	skip(source, MAX(next.due - self->age, 0));
	out_cleanup(&self->delivered);
	self->delivered = next.answer.mad;
	*delivery = (struct delivery){ next.answer.kind, (uint8_t *)self->delivered.data, self->delivered.used,
				       next.answer.held, next.answer.recorded_at };
	return 0;
}

static int pkey_index(UNUSED struct source *source, uint16_t pkey)
{
	return pkey == UINT16_MAX ? 0 : -1;
}

static void free_source(struct source *source)
{
	struct image_source *self = self_of(source);

	FOR_EACH(pending, &self->heap)
		out_cleanup(&pending->answer.mad);
	free(self->heap.items);
	free(self->node_free_at);
	out_cleanup(&self->delivered);
	image_free(self->image);
	free(self);
}

struct source *image_source(struct image *image, bool keep_up)
{
	static const struct source_operations operations = { .send = send_request,
							     .receive = receive,
							     .now = now,
							     .sleep = skip,
							     .pkey_index = pkey_index,
							     .free = free_source };
	struct image_source *self = NEW(struct image_source);
	const struct image_port *local = image_end_port(image->local);

	if (image->is_file)
		image_find_islands(image);
	self->source = (struct source){
		.operations = &operations,
		.is_file = image->is_file,
		.damage = image->damage.items,
		.damage_count = image->damage.count,
		.island_count = image->islands.count,
		.local = { .device = "mlx5_0",
			   .number = local->number,
			   .guid = local->guid,
			   .lid = image_get(local, &port_info.lid),
			   .sm_lid = image_get(local, &port_info.sm_lid),
			   .sm_sl = image_get(local, &port_info.sm_sl),
			   .gid_prefix = image_get(local, &port_info.gid_prefix) },
	};
	self->image = image;
	self->opened_at = keep_up ? clock_read(CLOCK_MONOTONIC) : 0;
	self->random = image->network.seed;
	self->node_free_at = allocate(image->nodes.count, sizeof(*self->node_free_at));
	return &self->source;
}
