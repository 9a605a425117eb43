"""Writes into ibsim's forwarding tables, through libibmad. Run as a program attached to the fabric:

tables.py ROUTE ATTRIBUTE MODIFIER OFFSET HEX_BYTES
"""

import ctypes
import sys

LINEAR, MULTICAST, SWITCH_INFO = 0x19, 0x1B, 0x12
CLASS_SMP, CLASS_SMP_DIRECTED, BY_ROUTE = 0x01, 0x81, 1


def patch(fabric, route, attribute, modifier, offset, data):
    fabric.run(sys.executable, "-IS", __file__, route, attribute, modifier, offset, data.hex()).ok()


def set_route(fabric, route, lid, port):
    """Has the switch at a directed route send a LID out of a port."""
    patch(fabric, route, LINEAR, lid // 64, lid % 64, bytes([port]))


def set_branches(fabric, route, mlid, ports):
    """Has the switch send a multicast LID out of these ports, and raises its top to that LID."""
    for group in {port // 16 for port in ports}:
        mask = sum(1 << port % 16 for port in ports if port // 16 == group)
        patch(fabric, route, MULTICAST, group << 28 | (mlid - 0xC000) // 32, mlid % 32 * 2, mask.to_bytes(2, "big"))
    patch(fabric, route, SWITCH_INFO, 0, 18, mlid.to_bytes(2, "big"))


def main(route, attribute, modifier, offset, data):
    mad = ctypes.CDLL("libibmad.so.5")
    mad.mad_rpc_open_port.restype = mad.smp_query_via.restype = mad.smp_set_via.restype = ctypes.c_void_p
    port = ctypes.c_void_p(mad.mad_rpc_open_port(None, 0, (ctypes.c_int * 2)(CLASS_SMP, CLASS_SMP_DIRECTED), 2))
    target, block = ctypes.create_string_buffer(256), ctypes.create_string_buffer(64)
    request = (block, target, int(attribute), int(modifier), 0, port)
    assert mad.ib_resolve_portid_str_via(target, route.encode(), BY_ROUTE, None, port) == 0
    assert mad.smp_query_via(*request)
    ctypes.memmove(ctypes.byref(block, int(offset)), bytes.fromhex(data), len(data) // 2)
    assert mad.smp_set_via(*request)


if __name__ == "__main__":
    main(*sys.argv[1:])
