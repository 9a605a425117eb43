"""The live source, through the real libibumad, on hosts that tests/rigs/image-umad plays."""

import harness


class LiveCase(harness.TestCase):
    def host(self, ports):
        return self.use(harness.ImageHost("healthy", ports))

    def ports_used(self, host, *arguments, **options):
        return {(sent.device, sent.port) for sent in host.ours(*arguments, **options).ok().sent}


class PortChoice(LiveCase):
    def assert_chooses(self, ports, expected, *options):
        self.assertEqual(self.ports_used(self.host(ports), "smpquery", *options, "NI", 1), {expected})

    def test_roce_is_passed_over(self):
        self.assert_chooses("mlx5_0:roce mlx5_1:active", ("mlx5_1", 1))
        self.assert_chooses("mlx4_0:roce mlx4_0:active", ("mlx4_0", 2))

    def test_an_active_port_comes_before_one_that_is_only_up(self):
        self.assert_chooses("mlx5_0:down mlx5_1:init mlx5_2:active mlx5_3:active", ("mlx5_2", 1))

    def test_a_port_without_a_subnet_manager_comes_before_active_roce(self):
        host = self.host("mlx5_0:roce mlx5_1:down mlx5_2:init")
        self.assertEqual(self.ports_used(host, "smpquery", "-D", "NI", "0,1"), {("mlx5_2", 1)})

    def test_a_virtual_function_is_the_last_resort(self):
        self.assert_chooses("mlx5_0:virtual mlx5_1:active", ("mlx5_1", 1))
        self.assertEqual(self.ports_used(self.host("mlx5_0:virtual"), "perfquery", 1, 1), {("mlx5_0", 1)})

    def test_options_narrow_the_choice(self):
        ports = "mlx5_0:active mlx5_1:down mlx5_1:active mlx5_1:active"
        self.assert_chooses(ports, ("mlx5_1", 2), "-C", "mlx5_1")
        self.assert_chooses(ports, ("mlx5_1", 3), "-P", 3)
        self.assert_chooses(ports, ("mlx5_0", 1), "-P", 0)

    def test_the_last_of_144_devices(self):
        host = self.host(" ".join(f"mlx5_{number}:roce" for number in range(143)) + " mlx5_143:active")
        self.assertEqual(self.ports_used(host, "smpquery", "NI", 1), {("mlx5_143", 1)})
        self.assertEqual(host.ours("saquery").ok().stdout, self.host("mlx5_0:active").old("saquery").ok().stdout)

    def test_a_name_too_long_for_libibumad(self):
        self.assert_chooses("ibp27s0f0_compute_rail_0:active", ("ibp27s0f0_compute_rail_0", 1))


class SplitDevices(LiveCase):
    def test_smps_and_gmps_each_take_their_device(self):
        host = self.host("mlx5_0:roce mlx5_1:gsi smi1:smi smi1:smi")
        plain = self.host("mlx5_0:active")
        guid = hex(int(plain.old("saquery", "-G", "gpu0002 mlx5_0").ok().stdout, 16))
        for options in ([], ["-C", "mlx5_1"], ["-C", "smi1"]):
            result = host.ours("smpquery", *options, "-G", "NI", guid).ok()
            self.assertEqual({(sent.device, sent.qp) for sent in result.sent}, {("mlx5_1", 1), ("smi1", 0)})
            self.assertEqual(result.stdout, plain.ours("smpquery", "-G", "NI", guid).stdout)


class Refusals(LiveCase):
    def assert_refuses(self, ports, options, *parts):
        result = self.host(ports).ours("smpquery", *options, "NI", 1)
        self.assert_fails(result, *parts, status=255)
        self.assertEqual((result.stdout, result.stderr.count("\n"), result.sent), ("", 1, []))

    def test_no_device(self):
        self.assert_refuses("", [], "no RDMA device", "--demo")

    def test_roce_only(self):
        self.assert_refuses("mlx5_0:roce mlx5_1:roce", [], "RoCE", "no InfiniBand port", "rdmascope host")
        self.assert_refuses("mlx5_0:roce mlx5_1:active", ["-C", "mlx5_0"], "mlx5_0 port 1 is Ethernet (RoCE)")

    def test_no_permission(self):
        self.assert_refuses("mlx5_0:roce mlx5_1:denied", [], "no permission", "/dev/infiniband/umad1", "root")

    def test_port_down(self):
        self.assert_refuses("mlx5_0:roce mlx5_1:down", [], "mlx5_1 port 1 is down", "cable")
        self.assert_refuses("mlx5_0:disabled", [], "disabled", "ibportstate -C mlx5_0 -P 1 -D 0 1 enable")

    def test_a_port_that_is_down_still_answers_for_its_own_node(self):
        host = self.host("mlx5_0:down")
        self.assertIn("gpu0001 mlx5_0", host.ours("smpquery", "-D", "ND", "0").ok().stdout)
        self.assert_fails(host.ours("smpquery", "-D", "ND", "0,1"), "is down")

    def test_no_umad_file(self):
        self.assert_refuses("mlx5_0:no-module", [], "modprobe ib_umad")
        self.assert_refuses("mlx5_0:outside", [], "/dev/infiniband/umad0", "container")

    def test_no_such_device_or_port(self):
        self.assert_refuses("a:active a:active b:roce", ["-C", "c"], "no device 'c'", "has a, b")
        self.assert_refuses("a:active", ["-C", "a", "-P", 2], "a has no port 2")
        self.assert_refuses("a:active", ["-P", 2], "no device has a port 2")

    def test_smps_from_a_virtual_function(self):
        self.assert_refuses("mlx5_0:virtual", [], "may not send SMPs")


class Transport(LiveCase):
    def test_a_long_table_comes_whole(self):
        result = self.assert_same(self.use(harness.ImageHost("demo")), "saquery", "NR")
        self.assertGreater(result.stdout.count("NodeRecord"), 200)

    def test_signals_change_nothing(self):
        for ports in ("mlx5_0:active", "mlx5_0:gsi smi0:smi"):
            host = self.host(ports)
            calm, interrupted = (host.ours("saquery", env=env).ok() for env in ({}, {"IMAGE_INTERRUPT": 1}))
            self.assertEqual((interrupted.stdout, len(interrupted.sent)), (calm.stdout, len(calm.sent)))

    def test_the_engine_retries_and_the_kernel_does_not(self):
        result = self.host("mlx5_0:active").ours("smpquery", "NI", 999)
        self.assert_fails(result, "LID 999", "no answer")
        self.assertEqual([(sent.timeout_ms, sent.retries) for sent in result.sent if sent.lid == 999], [(500, 0)] * 3)

    def test_a_route_that_leaves_by_another_port_is_explained(self):
        result = self.host("mlx5_0:active").ours("smpquery", "-D", "NI", "0,17")
        self.assert_fails(result, "from mlx5_0 port 1 starts with 0,1")

    def test_the_sa_is_asked_in_the_default_partition(self):
        host = self.host("mlx5_0:active")
        self.assertEqual([sent.pkey_index for sent in host.ours("saquery").ok().sent], [1])
        self.assertEqual([sent.pkey_index for sent in host.ours("saquery", "-Y", 0).ok().sent], [0])

    def test_a_grh_is_sent_only_where_verbs_require_it(self):
        verbs = {"LD_LIBRARY_PATH": harness.built_rig("grh-verbs")}
        for ports, gid in (("mlx5_0:virtual", "fe80::200:0:0:2"), ("mlx5_1:virtual", ""), ("mlx5_0:active", "")):
            self.assertEqual([sent.gid for sent in self.host(ports).ours("saquery", env=verbs).ok().sent], [gid])
