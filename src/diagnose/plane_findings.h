/* The rules judge each chip and each plane of XDR, and one bad cable or switch shows in all of them. */
#pragma once

#include "diagnose/rules.h"

/* Where a rule has found fault with several planes of one cable or switch, keeps the worst, which names the others. */
void merge_findings_of_planes(const struct diagnosis *diagnosis);
