/* The power of light. */
#pragma once

double dbm_of(unsigned microwatts);
