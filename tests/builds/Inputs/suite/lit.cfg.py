"""Our suite's configuration, with other tests."""

import os

build = lit_config.params["build"]
lit_config.load_config(config, os.path.join(build, "tests", "lit.site.cfg.py"))
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = lit_config.params["output"]
