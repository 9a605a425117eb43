#include "base/macros.h"
#include "host/cgroup.h"
#include "support/unit.h"

#define UID "6f1c2a34-90be-4d1f-8c55-0e7d3b9a4c21"
#define UID_OF_SYSTEMD "6f1c2a34_90be_4d1f_8c55_0e7d3b9a4c21"
#define STATIC_UID "0123456789abcdef0123456789abcdef"
#define ID STATIC_UID STATIC_UID

static const struct {
	const char *text, *job, *pod;
} cases[] = {
	{ "12:pids:/system.slice/slurmd.service\n7:freezer:/slurm/uid_1000/job_42/step_0\n0::/\n", "42", "" },
	{ "3:cpu,cpuacct:/slurm_gpu01/uid_0/job_7", "7", "" },
	{ "0::/system.slice/slurmstepd.scope/job_88213/step_batch/user/task_special", "88213", "" },
	{ "0::/other.slice/gpu01_slurmstepd.scope/job_9/step_extern/slurm", "9", "" },
	{ "0::/system.slice/slurmstepd.scope/s5K1KKYAYG5D00/step_0/user/task_0", "s5K1KKYAYG5D00", "" },
	{ "0::/../../../../job_12/step_1/user/task_3", "12", "" },
	{ "4:memory:/kubepods/burstable/pod" UID "/" ID, "", UID },
	{ "0::/kubepods/pod" STATIC_UID "/" ID, "", STATIC_UID },
	{ "0::/kubepods.slice/kubepods-pod" UID_OF_SYSTEMD ".slice/crio-" ID ".scope", "", UID },
	{ "0::/../../kubepods-besteffort-pod" UID_OF_SYSTEMD ".slice/cri-containerd-" ID ".scope", "", UID },
	{ "0::/kubepods/pod" UID "/" ID "/system.slice/slurmstepd.scope/job_5/step_0", "5", UID },

	{ "0::/user.slice/user-1000.slice/session-3.scope", "", "" },
	{ "0::/ci/job_12/build", "", "" },
	{ "0::/slurm/uid_1/job_12x/step_0", "", "" },
	{ "0::/machine.slice/libpod-" ID ".scope", "", "" },
	{ "0::/tripod" UID, "", "" },
	{ "", "", "" },
};

TEST(paths_name_jobs_and_pods)
{
	for (size_t at = 0; at < COUNT_OF(cases); at++) {
		struct cgroup_names names;

		cgroup_parse(cases[at].text, &names);
		assert_string_equal(names.job, cases[at].job);
		assert_string_equal(names.pod_uid, cases[at].pod);
		assert_string_equal(names.container, *cases[at].pod ? ID : "");
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(paths_name_jobs_and_pods) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
