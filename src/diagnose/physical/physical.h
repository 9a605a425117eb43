/* What the rules on the physical layer share. */
#pragma once

#include "diagnose/rules.h"
#include "fabric/physical/physical.h"

/* Whether the hardware was read everywhere, as --physical does; if not, notes that these rules could not run. */
bool needs_physical(const struct diagnosis *diagnosis, const struct rule *rules, size_t count);

/* Notes why the rule could not judge so many ports or nodes, if there are any. */
void note_unjudged(const struct diagnosis *diagnosis, const struct rule *rule, size_t unjudged);

/* NULL if the port is not in this fabric, or cannot be told from a twin's. */
const struct port *port_of_finding(const struct fabric *fabric, const struct finding_port *port);

/* Whether a finding of this rule may be the doing of the link's cable or modules. */
bool rule_is_of_cable(const struct rule *rule);

/* For each port: a finding that passes the test and names it, or NULL. The caller frees it. */
struct finding **findings_at_ports(const struct diagnosis *diagnosis, bool (*passes)(const struct finding *finding));

/* Whether it sends someone to the cable already. What the hardware tells is then its evidence, and no new finding. */
bool finding_blames_cable(const struct finding *finding);

/* Whether two ports of one node have their lanes in one module. */
bool share_a_module(const struct module *a, const struct module *b);

/* "module MT2302FT00412", "cable MT2302VS00077" or "module". */
const char *module_text(struct findings *findings, const struct module *module);

/* "Its PCIe link runs at ...", if that is below what the adapter and its slot can do; else NULL. */
const char *pcie_shortfall(struct findings *findings, const struct node *node);

/* Whether an adapter's PCIe link cannot carry what one of its ports can. */
bool pcie_holds_back(const struct node *node);
