/* Defines the records in the file that ROWS names and, if LIST is defined, a NULL-terminated list of them. */

/* clang-format off */
#define RECORD(name_, ...) \
	const struct name_##_rows name_ = { \
		.record = { .key = #name_, .fields = name_.rows, .count = COUNT_OF(name_.rows), __VA_ARGS__ },
#define FIELD(key_, place, type_, ...) .key_ = { .key = #key_, place, .type = FIELD_##type_, __VA_ARGS__ },
#define END_RECORD(name) };
#include ROWS
#undef RECORD
#undef FIELD
#undef END_RECORD

#ifdef LIST
#define RECORD(name, ...) &name.record,
#define FIELD(...)
#define END_RECORD(name)
const struct record *const LIST[] = {
#include ROWS
	NULL
};
#endif
/* clang-format on */
