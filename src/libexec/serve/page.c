#include "libexec/serve/page.h"

#include <endian.h>
#include <event2/http.h>
#include <zlib.h>

#include "access/fabric.h"
#include "fabric/outline.h"
#include "render/report.h"

enum { GZIP_FRAMING = 16, MEMORY_LEVEL = 8, PIECE_SIZE = 1 << 18 };

/* The stream is left open at a byte boundary, for each scrape to end it. */
static void pack_text(struct page *page)
{
	z_stream stream = { .next_in = (Bytef *)page->text.data, .avail_in = page->text.used };

	if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + GZIP_FRAMING, MEMORY_LEVEL, Z_DEFAULT_STRATEGY))
		return;
	do {
		stream.next_out = (Bytef *)out_reserve(&page->packed, PIECE_SIZE);
		stream.avail_out = PIECE_SIZE;
		deflate(&stream, Z_SYNC_FLUSH);
		page->packed.used += PIECE_SIZE - stream.avail_out;
	} while (!stream.avail_out);
	page->checksum = stream.adler;
	deflateEnd(&stream);
}

static void check_fabric(struct page *page, struct monitor *monitor, struct keeper *keeper)
{
	const struct fabric *fabric = monitor->watch.fabric;
	const struct global_options *global = &monitor->context->global;
	AUTO(memory) char *title = context_fabric_title(monitor->context, fabric);

	page->last_success = monitor->fabric_part.finished;
	monitor_check_fabric(monitor, &page->findings);
	page->acceptance = &monitor->acceptance;
	page->links = outline_of_links(fabric);
	keeper_add_findings(keeper, &page->findings);
	report_print_html(&page->report,
			  &(struct report){ title, fabric, &page->findings, .interval = keeper->recorder.interval,
					    .finished = page->last_success,
					    .serves_history = global->history || global->demo });
}

struct page *page_new(struct monitor *monitor, struct keeper *keeper, bool pack)
{
	struct page *page = NEW(struct page);
	struct metrics metrics = metrics_begin(&page->text, false);

	page->references = 1;
	page->host_finished = monitor->host_part.finished;
	page->fabric_finished = monitor->fabric_part.finished;
	page->watches_fabric = monitor->fabric_part.is_watched;
	page->failure = monitor->fabric_part.error;
	if (monitor->watch.fabric)
		check_fabric(page, monitor, keeper);
	monitor_put_metrics(monitor, &page->findings, &metrics);
	keeper_put_metrics(keeper, &metrics);
	metrics_end(&metrics);
	if (pack)
		pack_text(page);
	return page;
}

void page_release(void *pointer)
{
	struct page *page = pointer;

	if (!page || --page->references)
		return;
	out_cleanup(&page->text);
	out_cleanup(&page->packed);
	out_cleanup(&page->report);
	findings_cleanup(&page->findings);
	fabric_cleanup(&page->links);
	free(page);
}

const char *page_why_no_check(const struct page *page, int *status)
{
	*status = page && !page->watches_fabric ? HTTP_NOTFOUND : HTTP_SERVUNAVAIL;
	if (!page)
		return NO_SWEEP_YET;
	if (!page->watches_fabric)
		return "This server watches no fabric: start it with --fabric.";
	return page->report.used ? NULL : page->failure.message;
}

static void release_when_sent(UNUSED const void *data, UNUSED size_t size, void *page)
{
	page_release(page);
}

/* A last, stored block (RFC 1951, 3.2.4) and gzip's trailer (RFC 1952, 2.2). */
static void end_stream(const struct page *page, struct evbuffer *body, const struct out *tail)
{
	const uint8_t block[] = { 1, tail->used, tail->used >> 8, ~tail->used, ~tail->used >> 8 };
	const uint32_t trailer[] = { htole32(crc32(page->checksum, (const Bytef *)tail->data, tail->used)),
				     htole32(page->text.used + tail->used) };

	evbuffer_add(body, block, sizeof(block));
	evbuffer_add(body, tail->data, tail->used);
	evbuffer_add(body, trailer, sizeof(trailer));
}

static void share(struct page *page, struct evbuffer *body, const struct out *shared)
{
	if (evbuffer_add_reference(body, shared->data, shared->used, release_when_sent, page) == 0)
		page->references++;
}

void page_add_report(struct page *page, struct evbuffer *body)
{
	share(page, body, &page->report);
}

void page_add_metrics(struct page *page, struct evbuffer *body, bool packed)
{
	AUTO(out) struct out tail = { 0 };
	struct metrics metrics = metrics_begin(&tail, false);

	monitor_put_age(&metrics, HOST_METRICS, page->host_finished);
	monitor_put_age(&metrics, FABRIC_METRICS, page->fabric_finished);
	metrics_end(&metrics);
	share(page, body, packed ? &page->packed : &page->text);
	if (packed)
		end_stream(page, body, &tail);
	else
		evbuffer_add(body, tail.data, tail.used);
}
