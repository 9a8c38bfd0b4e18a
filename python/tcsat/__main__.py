import shutil
import sys
import sysconfig

from ._native import main

if __name__ == "__main__":
    sys.argv[0] = shutil.which("tcsat", path=sysconfig.get_path("scripts")) or "tcsat"
    sys.exit(main())
