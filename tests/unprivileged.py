"""Root may read any file, unless it gives up these capabilities."""

import os

AS_A_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.name != "nt" and not os.geteuid() else []
