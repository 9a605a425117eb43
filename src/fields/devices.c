#include "fields/devices.h"

enum { MELLANOX = 0x2c9, VOLTAIRE = 0x8f1 };

static const struct {
	uint16_t id;
	enum speed speed;
} devices[] = {
	{ 0x673c, SPEED_QDR }, /* ConnectX-2 */
	{ 0x1003, SPEED_FDR }, /* ConnectX-3 */
	{ 0x1007, SPEED_FDR }, /* ConnectX-3 Pro */
	{ 0x1011, SPEED_FDR }, /* Connect-IB */
	{ 0x1013, SPEED_EDR }, /* ConnectX-4 */
	{ 0x1017, SPEED_EDR }, /* ConnectX-5 */
	{ 0x1019, SPEED_EDR }, /* ConnectX-5 Ex */
	{ 0x101b, SPEED_HDR }, /* ConnectX-6 */
	{ 0x1021, SPEED_NDR }, /* ConnectX-7 */
	{ 0x1023, SPEED_XDR }, /* ConnectX-8 */
	{ 0xa2d6, SPEED_HDR }, /* BlueField-2 */
	{ 0xa2dc, SPEED_NDR }, /* BlueField-3 */
	{ 0xbd36, SPEED_QDR }, /* InfiniScale IV */
	{ 0xc738, SPEED_FDR }, /* SwitchX */
	{ 0xcb20, SPEED_EDR }, /* Switch-IB */
	{ 0xcf08, SPEED_EDR }, /* Switch-IB 2 */
	{ 0xd2f0, SPEED_HDR }, /* Quantum */
	{ 0xd2f2, SPEED_NDR }, /* Quantum-2 */
	{ 0xd2f4, SPEED_XDR }, /* Quantum-3 */
};

enum speed device_speed(struct value vendor_id, struct value device_id)
{
	if (!value_is(vendor_id, MELLANOX) && !value_is(vendor_id, VOLTAIRE))
		return 0;
	for (size_t at = 0; at < COUNT_OF(devices); at++)
		if (value_is(device_id, devices[at].id))
			return devices[at].speed;
	return 0;
}
