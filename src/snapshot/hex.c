#include "snapshot/hex.h"

enum { HEX_BLOCK = 32 };

/* Compilers vectorise these loops, as their size is fixed and they have no branch. */
static bool decode_hex_block(const uint8_t *restrict text, uint8_t *restrict bytes)
{
	uint8_t digits[HEX_BLOCK], is_bad = false;

	for (size_t at = 0; at < HEX_BLOCK; at++) {
		is_bad |= ((uint8_t)(text[at] - '0') > 9) & ((uint8_t)(text[at] - 'a') > 5);
		digits[at] = (text[at] & 0xf) + (text[at] > '9') * 9;
	}
	for (size_t at = 0; at < HEX_BLOCK / 2; at++)
		bytes[at] = digits[2 * at] << 4 | digits[2 * at + 1];
	return !is_bad;
}

bool decode_hex(const struct token *token, uint8_t *bytes, size_t size)
{
	if (!token_is(token, TOKEN_STRING) || token->number % 2 || (size_t)token->number > 2 * size)
		return false;

	const uint8_t *text = (const uint8_t *)token->text;
	size_t length = token->number;
	uint8_t padded[HEX_BLOCK], decoded[HEX_BLOCK / 2];
	bool is_hex = true;

	if (length < HEX_BLOCK) {
		is_hex = decode_hex_block(memcpy(memset(padded, '0', HEX_BLOCK), text, length), decoded);
		memcpy(bytes, decoded, length / 2);
		return is_hex;
	}
	for (size_t at = 0; at < length; at += HEX_BLOCK) {
		size_t start = MIN(at, length - HEX_BLOCK); /* the last block overlaps the one before */

		is_hex &= decode_hex_block(text + start, bytes + start / 2);
	}
	return is_hex;
}
