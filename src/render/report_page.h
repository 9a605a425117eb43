/* report/page.html with its style and scripts, cut where the check goes in. report/embed.cmake defines them. */
#pragma once

extern const char page_before_policy[], page_before_text[], page_before_data[], page_end[];
