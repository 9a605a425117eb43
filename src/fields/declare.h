/*
 * Declares the records in the file that ROWS names. RECORD(port_info, ...) with FIELD(lid, ...) gives the field
 * port_info.lid and the record port_info.record. Included once for each group of records.
 */
#include "fields/field.h"

/* clang-format off */
#define RECORD(name, ...) struct name##_keys {
#define FIELD(key, ...) char key;
#define END_RECORD(name) };
#include ROWS
#undef RECORD
#undef FIELD
#undef END_RECORD

#define RECORD(name, ...) \
	extern const struct name##_rows { struct record record; union { struct field rows[sizeof(struct name##_keys)]; struct {
#define FIELD(key, ...) struct field key;
#define END_RECORD(name) }; }; } name;
#include ROWS
/* clang-format on */
#undef RECORD
#undef FIELD
#undef END_RECORD
#undef ROWS
