/* What the hardware adds to findings that are already made. */
#pragma once

#include "diagnose/findings.h"
#include "fabric/fabric.h"

/* Where it is worth reading, the worst findings first. The caller frees the items. */
const_port_list ports_with_findings(const struct fabric *fabric, const struct findings *findings);

/* The adapters whose PCIe link may explain a finding, each by its port 0. */
const_port_list slow_receivers(const struct fabric *fabric, const struct findings *findings);

/* From whatever was read: labels and serial numbers, why a link fell, and which of its parts is at fault. Once only. */
void findings_add_evidence(struct findings *findings, const struct fabric *fabric);
