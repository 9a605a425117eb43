/* Preloaded in front of ibsim's shim: every node answers NVIDIA's vendor MADs. mstlink and mstreg (see `references`)
 * decode its replies to the values below, so it is a check on our own rows. It has met no firmware.
 *
 *   with-fabric TOPOLOGY sh -c '$VENDOR mstlink -d lid-8 -p 1/2 -m -c'
 *
 *   VENDOR_FAULTS=KIND:LID[:PORT],...   all else is healthy. At a port: dim (its second lane receives 100 uW),
 *                         hot (85 C), ber (7,000 symbol errors, 3E-12), fell (4 link-downs; alignment loss).
 *                         At a node: fan (number 3 is too slow), old (firmware 31.2010.4102), pcie (Gen4 x8)
 *   VENDOR_HW_ID=0x257    the switches' chip: 0x24d Quantum, 0x257 Quantum-2, 0x25b Quantum-3
 *   VENDOR_CABLES=FILE    with-fabric writes it: "LID PORT" for each switch port with a cable in the topology file.
 *                         Such a cage has a module, also after an Unlink; other nodes are ConnectX-7 adapters
 *   VENDOR_EEPROM=FILE    what MCIA reads: the lower page, then upper pages 0, 1, 2 ... of 128 bytes each
 *   VENDOR_TRACE=1        one line on stderr for each vendor MAD
 *
 * Transports: GeneralInfo (class 0x0A 0x17, SMP 0xFF17); registers in TLVs (SMP or class 0x0A, 0xFF52) and in
 * blocks (class 0x0A 0x51); as much of the configuration space (0x50, SMP 0xFF50) as mstflint needs to start.
 * Register writes are refused, and a request that would clear something aborts the program.
 *
 *   GeneralInfo, MGIR  firmware 31.2012.1068, PSID MT_0000000579; adapters 28.39.1002, MT_0000000838; up 1234567 s
 *   MSGI               serial MT2301X and the LID in five digits, part MQM9790-NS2F, revision A7
 *   MTMP               57 C, highest 63 C, limits 95 and 105 C; sensor 64 + n: 40 + n C
 *   MFCR, MFSM, FORE   tachometers 1 to 12 at 6000 + 10 n rpm
 *   MSPS               two supplies, MTEF-PSF-AC-I, MT2301P00000 and ...1, 211 and 212 W
 *   PLIB, PLLP, PMLP   local port 2n - 1 is IB port n, cage (n + 1) / 2, module (n - 1) / 2, lanes 0-3 or 4-7;
 *                      64 ports (Quantum: 40)
 *   PDDR 0             NDR 4x, up, RS(544,514)
 *   PDDR 3             OSFP NVIDIA MMA4Z00-NS A3, serial MT00002C07 for LID 2 and cage 7, 30 m, 850 nm,
 *                      51 C [-10..80], 3270 mV [3100..3500], module lane i: RX 1000 + 100 i uW [200..3162],
 *                      TX 1500 + 100 i uW [316..3981], bias 8 + 0.25 i mA [5..11]
 *   PPCNT 0x16         90 min since clear, no symbol and 460 effective errors, lane i 1000 (i + 1) raw errors,
 *                      BER raw 3E-8 (lane i: (i + 1)E-8), effective 2E-13, symbol 15E-255
 *   PPCNT 0x23         histogram bin i of 16: 10^(12 - 2 i), or 0
 *   MPEIN              18:00.0 at Gen5 x16
 * Any other register reads as zeros.
 */
#include <dlfcn.h>
#include <endian.h>
#include <infiniband/umad.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CLASS_VENDOR = 0x0a, CLASS_SMP_DR = 0x81, GET = 0x01, GET_RESPONSE = 0x81 };
enum { CLASS_PORT_INFO = 0x01, GENERAL_INFO = 0x17, CONFIG_SPACE = 0x50, REGISTER_BLOCKS = 0x51 };
enum { SMP_GENERAL_INFO = 0xff17, SMP_CONFIG_SPACE = 0xff50, REGISTER_TLVS = 0xff52 };
enum { MAD_UNSUPPORTED = 0x0c, MAD_INVALID = 0x1c, TLV_NO_METHOD = 6, TLV_BAD_PARAMETER = 7 };
enum { BLOCK = 220, REGISTER_MAX = 16 * BLOCK };
enum {
	PMLP = 0x5002,
	PTYS = 0x5004,
	PAOS = 0x5006,
	PPCNT = 0x5008,
	PLIB = 0x500a,
	PMAOS = 0x5012,
	SLTP = 0x5027,
	SLRG = 0x5028,
	PDDR = 0x5031,
	PPHCR = 0x503e,
	PLLP = 0x504a,
	PCAM = 0x507f,
	MFCR = 0x9001,
	MFSM = 0x9003,
	FORE = 0x9007,
	MTCAP = 0x9009,
	MTMP = 0x900a,
	MSPS = 0x900d,
	MCIA = 0x9014,
	MGIR = 0x9020,
	MSGI = 0x9021,
	MPEIN = 0x9050,
	MPCNT = 0x9051,
	MCAM = 0x907f,
	MGPIR = 0x9100,
};

/* A field is named as in the register database: the dword's byte offset, the lowest bit, the width. */
static uint32_t get(const uint8_t *p, int at, int bit, int width)
{
	uint32_t word = (uint32_t)p[at] << 24 | p[at + 1] << 16 | p[at + 2] << 8 | p[at + 3];
	return word >> bit & (uint32_t)((1ull << width) - 1);
}

static void put(uint8_t *p, int at, int bit, int width, uint32_t value)
{
	uint32_t mask = (uint32_t)((1ull << width) - 1) << bit,
		 word = (get(p, at, 0, 32) & ~mask) | (value << bit & mask);
	for (int i = 0; i < 4; i++)
		p[at + i] = word >> (24 - 8 * i);
}

static void put16(uint8_t *p, int at, int value)
{
	p[at] = value >> 8, p[at + 1] = value;
}
static void put64(uint8_t *p, int at, uint64_t v)
{
	put(p, at, 0, 32, v >> 32), put(p, at + 4, 0, 32, v);
}

static void text(uint8_t *p, int size, int pad, const char *s)
{
	for (int i = 0; i < size; i++)
		p[i] = *s ? *s++ : pad;
}

static __thread int lid; /* of the node that is answering; a directed route leads to a switch with LID 0xffff */
static uint16_t lid_of_tid[1 << 16];
static uint32_t full_cages[1 << 16] = { [0xffff] = ~0u };

static uint32_t cage_bit(int port)
{
	return 1u << (port - 1) / 2 % 32;
}

__attribute__((constructor)) static void read_cables(void)
{
	FILE *in = fopen(getenv("VENDOR_CABLES") ?: "", "r");
	for (int at, port; in && fscanf(in, "%i %i", &at, &port) == 2;)
		full_cages[at & 0xffff] |= cage_bit(port);
	if (in)
		fclose(in);
}

static int is_adapter(void)
{
	return !full_cages[lid];
}
static int has_module(int port)
{
	return is_adapter() || full_cages[lid] & cage_bit(port);
}

static int hw_id(void)
{
	return is_adapter() ? 0x218 : strtol(getenv("VENDOR_HW_ID") ?: "0x257", NULL, 0);
}

/* Port 0 is the node. */
static int has(const char *kind, int port)
{
	char faults[512], fault[32];
	snprintf(faults, sizeof faults, ",%s,", getenv("VENDOR_FAULTS") ?: "");
	snprintf(fault, sizeof fault, port ? ",%s:%d:%d," : ",%s:%d,", kind, lid, port);
	return strstr(faults, fault) != NULL;
}

static void general_info(uint8_t *p)
{
	put(p, 0, 0, 16, hw_id() == 0x24d ? 54000 : hw_id() == 0x25b ? 54004 : is_adapter() ? 4129 : 54002);
	put(p, 0, 16, 16, 0xa0);
	put(p, 4, 11, 5, 4);
	put(p, 8, 0, 16, hw_id());
	put(p, 0x1c, 0, 32, 1234567);
	put(p, 0x28, 0, 32, 0x11302023);
	text(p + 0x30, 16, 0, is_adapter() ? "MT_0000000838" : "MT_0000000579");
	put(p, 0x44, 0, 32, is_adapter() ? 28 : 31);
	put(p, 0x48, 0, 32, (is_adapter() ? 39 : 2012) - 2 * has("old", 0));
	put(p, 0x4c, 0, 32, has("old", 0) ? 4102 : is_adapter() ? 1002 : 1068);
}

static void module_page(uint8_t *p, int port, int microwatts)
{
	char serial[32];
	snprintf(serial, sizeof serial, "MT%05dC%02d", lid, (port + 1) / 2);
	put(p, 4, 28, 4, 2), put(p, 4, 24, 4, 3), put(p, 4, 16, 8, 0x40 | 30), put(p, 4, 8, 8, 8), put(p, 4, 0, 8, 8);
	put(p, 8, 24, 8, 60);
	text(p + 0x14, 16, ' ', "NVIDIA");
	text(p + 0x24, 16, ' ', "MMA4Z00-NS");
	text(p + 0x36, 2, 0, "A3");
	put(p, 0x38, 0, 32, 46 << 24 | 130 << 16 | 23);
	text(p + 0x3c, 16, ' ', serial);
	put16(p, 0x4c, (has("hot", port) ? 85 : 51) * 256), put16(p, 0x4e, 32700);
	for (int lane = 0; lane < 8; lane++) {
		put16(p, 0x50 + 2 * lane, microwatts ? 1000 + 100 * lane : 1);
		put16(p, 0x60 + 2 * lane, microwatts ? 1500 + 100 * lane : 2);
		put16(p, 0x70 + 2 * lane, 4000 + 125 * lane);
	}
	if (has("dim", port))
		put16(p, 0x50 + 2 * ((port - 1) % 2 * 4 + 1), microwatts ? 100 : -10);
	const int limits[2][10] = {
		{ 80 * 256, -10 * 256, 35000, 31000, 5, -7, 6, -5, 5500, 2500 },
		{ 80 * 256, -10 * 256, 35000, 31000, 3162, 200, 3981, 316, 5500, 2500 },
	};
	for (int i = 0; i < 10; i++)
		put16(p, 0x80 + 2 * i, limits[microwatts][i]);
	put(p, 0x94, 29, 3, 3), put(p, 0x94, 28, 1, 1), put(p, 0x94, 0, 16, 850);
	put(p, 0x98, 0, 10, 1 << 7);
	put(p, 0x9c, 8, 8, 0x1f);
	put(p, 0xa0, 0, 32, 0x44444444);
	text(p + 0xb0, 8, ' ', "230115");
}

static void diagnostics(uint8_t *r, int port)
{
	uint8_t *p = r + 8;
	switch (get(r, 4, 0, 8)) {
	case 0:
		put(p, 0, 20, 4, 1);
		put(p, 4, 24, 8, 3), put(p, 4, 8, 8, 9);
		for (int at = 8; at <= 0x14; at += 4)
			put(p, at, 0, 32, 4 << 16 | 0x80);
		put(p, 0x1c, 16, 16, 7);
		break;
	case 1:
		put(p, 4, 0, 16, has("ber", port) ? 15 : 0);
		text(p + 12, 32, 0, has("ber", port) ? "Bad signal integrity" : "No issue was observed");
		break;
	case 3:
		if (has_module(port))
			module_page(p, port, get(r, 4, 29, 2) == 1);
		else
			put(p, 4, 28, 4, 4);
		break;
	case 6:
		if (has("fell", port))
			put(p, 0, 0, 4, 2), put(p, 0, 4, 4, 2), put(p, 4, 0, 8, 4), put(p, 8, 0, 8, 2);
		break;
	}
}

static void counters(uint8_t *r, int port)
{
	uint8_t *p = r + 8;
	switch (get(r, 0, 0, 6)) {
	case 0x12:
		put64(p, 0, 90 * 60000);
		put(p, 0xc0, 0, 32, 4 * has("fell", port));
		break;
	case 0x16:
		put64(p, 0, 90 * 60000), put64(p, 8, 5400 * 425000000000), put64(p, 0x18, 10000);
		put64(p, 0x10, 7000 * has("ber", port));
		for (int lane = 0; lane < 4; lane++)
			put64(p, 0x20 + 8 * lane, 1000 * (lane + 1));
		put(p, 0x60, 0, 16, 8 << 8 | 3), put(p, 0x64, 0, 16, has("ber", port) ? 12 << 8 | 3 : 13 << 8 | 2);
		put(p, 0x68, 0, 16, has("ber", port) ? 12 << 8 | 3 : 255 << 8 | 15);
		for (int lane = 0; lane < 4; lane++)
			put16(p, 0x6c + 2 * lane, 8 << 8 | (lane + 1));
		put64(p, 0x7c, has("ber", port) ? 7460 : 460);
		break;
	case 0x20:
		put(p, 0, 0, 8, 4 * has("fell", port));
		break;
	case 0x23:
		for (uint64_t bin = 0, n = 1000000000000; bin < 16; bin++, n /= 100)
			put64(p, 8 * bin, n);
		break;
	}
}

static void eeprom(uint8_t *r)
{
	int address = get(r, 4, 0, 16), size = get(r, 8, 0, 16);
	FILE *in = getenv("VENDOR_EEPROM") ? fopen(getenv("VENDOR_EEPROM"), "r") : NULL;
	put(r, 0, 0, 8, in ? 0 : 1);
	for (int i = 0; in && i < size && i < 128; i++) {
		fseek(in, address + i + (address + i < 128 ? 0 : 128 * get(r, 4, 16, 8)), SEEK_SET);
		int byte = fgetc(in);
		r[0x10 + i] = byte == EOF ? 0 : byte;
	}
	if (in)
		fclose(in);
}

/* Fills in the register whose index fields are in r. Returns 0 for a port that does not exist. */
static int read_register(int id, uint8_t *r)
{
	int local = get(r, 0, 16, 8) | get(r, 0, 12, 2) << 8;
	int by_ib_port = (id == PDDR || id == PPCNT || id == PPHCR) && get(r, 0, 14, 2) == 1;
	int port = by_ib_port ? local : (local + 1) / 2, half = (port - 1) % 2;
	if ((id == PLIB || id == PLLP || id == PMLP || id == PDDR || id == PPCNT) &&
	    (port > (hw_id() == 0x24d ? 40 : 64) || (!by_ib_port && local % 2 == 0)))
		return 0;
	if (((id == PPCNT || id == MPCNT) && get(r, 4, 31, 1)) || (id == MTMP && get(r, 8, 30, 1))) {
		fprintf(stderr, "vendor-port: this request clears register %#x\n", id);
		abort();
	}

	switch (id) {
	case MGIR:
		general_info(r);
		break;
	case PDDR:
		diagnostics(r, port);
		break;
	case PPCNT:
		counters(r, port);
		break;
	case MCIA:
		eeprom(r);
		break;
	case PLIB:
		put(r, 0, 0, 10, port);
		break;
	case PAOS:
		put(r, 0, 8, 4, 1), put(r, 0, 0, 4, 1);
		break;
	case PMAOS:
		put(r, 0, 8, 4, 1), put(r, 0, 0, 4, has_module(2 * local + 1) ? 1 : 2);
		break;
	case SLTP:
	case SLRG:
		put(r, 0, 24, 4, 4);
		break;
	case MTCAP:
		put(r, 0, 0, 7, 1), put(r, 4, 0, 8, 1), put64(r, 8, 1);
		break;
	case MGPIR:
		put(r, 0, 8, 8, 32), put(r, 4, 0, 8, 32);
		break;
	case MFCR:
		put(r, 4, 16, 16, 0x1ffe);
		break;
	case MFSM:
		put(r, 4, 0, 16, has("fan", 0) && get(r, 0, 24, 8) == 3 ? 900 : 6000 + 10 * get(r, 0, 24, 8));
		break;
	case FORE:
		put(r, 0, 16, 16, has("fan", 0) << 3);
		break;
	case PCAM:
	case MCAM:
		memset(r + 8, get(r, 0, 0, 8) ? 0 : 0xff, 16);
		memset(r + 0x28 + 8, 0xff, 8);
		break;
	case PLLP:
		put(r, 0, 0, 10, (port + 1) / 2), put(r, 4, 24, 4, 1), put(r, 4, 8, 4, half + 1);
		break;
	case PMLP:
		put(r, 0, 0, 8, 4);
		for (int lane = 0; lane < 4; lane++)
			put(r, 4 + 4 * lane, 0, 32, (port - 1) / 2 | (4 * half + lane) * 0x01010000);
		break;
	case PTYS:
		for (int at = 0x10; at <= 0x28; at += 12)
			put(r, at, 0, 32, 4 << 16 | 0x80);
		break;
	case PPHCR:
		put(r, 0, 28, 4, 1), put(r, 4, 16, 8, 16), put(r, 8, 16, 8, 15);
		for (int bin = 0; bin < 16; bin++)
			put(r, 0x10 + 4 * bin, 0, 32, bin << 16 | bin);
		break;
	case MTMP: {
		int sensor = get(r, 0, 0, 12);
		put(r, 4, 0, 16, 8 * (sensor < 64 ? 57 : sensor - 24)), put(r, 8, 0, 16, 8 * 63);
		put(r, 12, 0, 16, 8 * 105), put(r, 16, 0, 16, 8 * 95);
		text(r + 0x18, 8, 0, "asic");
		break;
	}
	case MSGI:
		snprintf((char *)r, 24, "MT2301X%05d", lid), text(r + 0x20, 20, 0, "MQM9790-NS2F"),
			text(r + 0x38, 4, 0, "A7");
		text(r + 0x40, 64, 0, "Made-up Unmng IB 400");
		break;
	case MSPS:
		for (int n = 0; n < 2; n++) {
			uint8_t *p = r + 0x50 * n;
			put(p, 0, 0, 32, 0x50000010), put(p, 4, 0, 32, 2), put(p, 8, 0, 32, 0x80000000 | (211 + n));
			text(p + 0x10, 12, 0, n ? "MT2301P00001" : "MT2301P00000"),
				text(p + 0x30, 16, 0, "MTEF-PSF-AC-I");
		}
		break;
	case MPEIN:
		put(r, 8, 0, 32, 16 << 16 | 1 << 5), put(r, 0x1c, 16, 16, 1 << 5);
		put(r, 12, 0, 32, has("pcie", 0) ? 8 << 16 | 1 << 4 : 16 << 16 | 1 << 5);
		put(r, 0x14, 16, 16, get(r, 0, 0, 30) ? 0 : 0x1800);
		break;
	}
	return 1;
}

static void trace(const uint8_t *mad, int id, const uint8_t *r)
{
	if (getenv("VENDOR_TRACE"))
		fprintf(stderr,
			"class %#04x method %d attribute %#06x modifier %#010x register %#06x index %08x %08x\n",
			mad[1], mad[3], get(mad, 16, 16, 16), get(mad, 20, 0, 32), id, r ? get(r, 0, 0, 32) : 0,
			r ? get(r, 4, 0, 32) : 0);
}

static int register_in_tlvs(uint8_t *mad, uint8_t *data, int room)
{
	uint8_t r[REGISTER_MAX] = { 0 };
	int id = get(data, 4, 16, 16), size = 4 * (int)get(data, 16, 16, 11) - 4;
	if (size < 0 || size > room - 20)
		size = room - 20;
	memcpy(r, data + 20, size);
	trace(mad, id, r);
	put(data, 0, 8, 7, get(data, 4, 8, 7) != GET ? TLV_NO_METHOD : read_register(id, r) ? 0 : TLV_BAD_PARAMETER);
	put(data, 4, 15, 1, 1);
	memcpy(data + 20, r, size);
	return 0;
}

static int register_in_blocks(uint8_t *mad, uint8_t *data)
{
	uint8_t r[REGISTER_MAX] = { 0 };
	int id = get(mad, 20, 0, 16), block = get(data, 0, 16, 4);
	memcpy(r, data + 4, BLOCK);
	trace(mad, id, r);
	if (!read_register(id, r))
		return MAD_INVALID;
	memcpy(data + 4, r + BLOCK * block, BLOCK);
	return 0;
}

/* Before any register, mstlink and mstreg read the chip id, take a semaphore and ask the firmware's mailbox whether
 * registers may be read. Here the mailbox is always idle and always says yes, and writes change nothing. */
static uint32_t config_word(uint32_t address, int writing)
{
	enum { CHIP_ID = 0xf0014, MAILBOX = 0x300000 };
	static int locked;
	switch (address) {
	case CHIP_ID:
		return hw_id();
	case 0:
	case 0x80000:
	case 0x100000:
	case 0x200000:
		return 1 << 24 | MAILBOX;
	case MAILBOX:
		return 1 << 29;
	case 0xa24f8:
	case 0xa68f8:
	case 0xa52f8:
	case 0x1550f8:
	case 0xe74e0:
	case 0xe5660: {
		int was = locked;
		locked = !writing;
		return was;
	}
	}
	return 0;
}

static int config_space(uint8_t *mad, uint8_t *data, int room)
{
	int address = get(mad, 20, 24, 8) << 16 | get(mad, 20, 0, 16), words = get(mad, 20, 16, 6);
	trace(mad, 0, NULL);
	for (int i = 0; i < words && i < room; i++)
		put(data, 4 * i, 0, 32, config_word(address + 4 * i, (mad[3] & 0x7f) != GET));
	return 0;
}

/* Returns the MAD's status, or -1 for a MAD that is not ours. */
static int serve(uint8_t *mad)
{
	int smp = (mad[1] & 0x7f) == 1, attribute = get(mad, 16, 16, 16);
	uint32_t modifier = get(mad, 20, 0, 32);
	uint8_t *data = mad + (smp ? 64 : 32), info[160] = { 0 };
	if (smp ? attribute != SMP_GENERAL_INFO && attribute != SMP_CONFIG_SPACE && attribute != REGISTER_TLVS
		: mad[1] != CLASS_VENDOR)
		return -1;
	if (attribute == REGISTER_TLVS)
		return register_in_tlvs(mad, data, smp ? 64 : 224);
	if (attribute == CONFIG_SPACE || attribute == SMP_CONFIG_SPACE)
		return config_space(mad, data + (smp ? 8 : 0), smp ? 14 : 56);
	if ((mad[3] & 0x7f) != GET)
		return MAD_UNSUPPORTED;
	if (attribute == REGISTER_BLOCKS)
		return register_in_blocks(mad, data);

	trace(mad, 0, NULL);
	general_info(info);
	switch (attribute) {
	case GENERAL_INFO:
		put(info, 0x80, 20, 1, 1);
		memcpy(data, info, sizeof info);
		return 0;
	case SMP_GENERAL_INFO:
		if (modifier > 2)
			return MAD_INVALID;
		memset(data, 0, 64);
		memcpy(data, info + (int[]){ 0, 0x20, 0x60 }[modifier], modifier == 1 ? 64 : 32);
		return 0;
	case CLASS_PORT_INFO:
		data[0] = data[1] = 1;
		return 0;
	}
	return MAD_UNSUPPORTED;
}

int umad_send(int port, int agent, void *umad, int length, int timeout, int retries)
{
	static typeof(umad_send) *send;
	if (!send)
		send = dlsym(RTLD_NEXT, "umad_send");
	lid_of_tid[get(umad_get_mad(umad), 12, 0, 16)] = be16toh(((struct ib_user_mad *)umad)->addr.lid);
	return send(port, agent, umad, length, timeout, retries);
}

/* ibsim hands back a MAD that it cannot answer, unchanged and marked as timed out. */
int umad_recv(int port, void *umad, int *length, int timeout)
{
	static typeof(umad_recv) *recv;
	if (!recv)
		recv = dlsym(RTLD_NEXT, "umad_recv");
	int agent = recv(port, umad, length, timeout);
	if (agent < 0)
		return agent;
	uint8_t *mad = umad_get_mad(umad);
	lid = lid_of_tid[get(mad, 12, 0, 16)];
	int status = serve(mad);
	if (status >= 0) {
		((struct ib_user_mad *)umad)->status = 0;
		((struct ib_user_mad *)umad)->addr.lid = htobe16(lid);
		((struct ib_user_mad *)umad)->addr.qpn = htobe32(mad[1] == CLASS_VENDOR);
		mad[3] = GET_RESPONSE;
		put16(mad, 4, status | (mad[1] == CLASS_SMP_DR ? 0x8000 : 0));
	}
	return agent;
}
